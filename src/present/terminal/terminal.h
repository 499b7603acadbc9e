/* Text for people, on a stream that the caller chose. Control characters never get through, line ends
   included, so users' text can neither drive the terminal nor forge a line. */
#ifndef HS_PRESENT_TERMINAL_TERMINAL_H
#define HS_PRESENT_TERMINAL_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

#include "base/error.h"
#include "base/units.h"

typedef enum { HS_NORMAL, HS_STRONG, HS_FAINT, HS_GOOD, HS_CAUTION, HS_BAD } hs_style;

typedef struct {
    FILE *stream;
    bool interactive; /* a terminal that can redraw a line */
    bool colour;
    size_t columns;
    hs_unit_system units;
} hs_terminal;

/* Colour is on only for a terminal, and only while NO_COLOR is unset or empty. */
hs_terminal hs_terminal_on(FILE *stream);

/* Part of a line, and a part that ends the line. */
HS_PRINTF(3) void hs_terminal_put(const hs_terminal *terminal, hs_style style, const char *format, ...);
HS_PRINTF(3) void hs_terminal_line(const hs_terminal *terminal, hs_style style, const char *format, ...);

/* Ends the line, or leaves a blank one. */
void hs_terminal_break(const hs_terminal *terminal);

/* A blank line, then the title. */
void hs_terminal_heading(const hs_terminal *terminal, const char *title);

/* Wraps at spaces and ends the line. The cursor must already be at column `indent`, where further lines
 * start.
 */
void hs_terminal_wrap(const hs_terminal *terminal, hs_style style, size_t indent, const char *text);

/* The columns that `text` takes up. */
size_t hs_terminal_width(const char *text);

#endif
