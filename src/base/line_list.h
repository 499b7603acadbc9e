/* The lines of a file that share a fault, gathered for one warning. `= {0}` is an empty list. */
#ifndef HS_BASE_LINE_LIST_H
#define HS_BASE_LINE_LIST_H

#include <stdbool.h>
#include <stddef.h>

enum { HS_SPANS_LISTED = 5 };

typedef struct {
    size_t span_count;
    size_t first[HS_SPANS_LISTED];
    size_t last[HS_SPANS_LISTED];
    bool has_more;
} hs_line_list;

typedef struct {
    char text[256];
} hs_lines_shown;

/* Adds the lines from one to the other, in either order. Spans that touch become one. */
void hs_line_list_add(hs_line_list *list, size_t one, size_t other);

/* "line 7", or "lines 7, 12-40 and others". `noun` is "line" unless the file has none. */
hs_lines_shown hs_line_list_show(const hs_line_list *list, const char *noun);

#endif
