#include "present/terminal/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/character.h"
#include "base/numeric.h"
#include "base/text.h"

enum { NARROWEST = 40, WIDEST = 110, LEAST_WRAPPED = 24 };

hs_terminal hs_terminal_on(FILE *stream) {
    const char *kind = getenv("TERM");
    const char *no_colour = getenv("NO_COLOR");
    hs_terminal terminal = {.stream = stream, .columns = WIDEST};
    terminal.interactive = isatty(fileno(stream)) && kind != NULL && strcmp(kind, "dumb") != 0;
    terminal.colour = terminal.interactive && (no_colour == NULL || no_colour[0] == '\0');
    struct winsize window;
    if (terminal.interactive && ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0) {
        terminal.columns = (size_t)hs_clamp(window.ws_col, NARROWEST, WIDEST);
    }
    return terminal;
}

static bool within(uint32_t code, uint32_t first, uint32_t last) {
    return code >= first && code <= last;
}

/* The last two ranges reorder the text that follows them. */
static bool is_control(uint32_t code) {
    return code < 0x20 || within(code, 0x7F, 0x9F) || within(code, 0x2028, 0x202E) ||
           within(code, 0x2066, 0x2069);
}

/* The main combining and East Asian blocks; wcwidth would tie the layout to the locale. */
static size_t character_width(uint32_t code) {
    if (within(code, 0x300, 0x36F) || within(code, 0x200B, 0x200F) || within(code, 0xFE00, 0xFE0F)) {
        return 0;
    }
    const bool wide = within(code, 0x2E80, 0xA4CF) || within(code, 0xAC00, 0xD7A3) ||
                      within(code, 0xFF01, 0xFF60) || within(code, 0x1F300, 0x1FAFF);
    return wide ? 2 : 1;
}

static size_t width_until(const char *text, const char *end) {
    size_t width = 0;
    while (text < end) {
        const hs_character character = hs_character_at(text);
        width += character_width(character.code);
        text += character.bytes;
    }
    return width;
}

size_t hs_terminal_width(const char *text) {
    return width_until(text, text + strlen(text));
}

static void put_until(const hs_terminal *terminal, hs_style style, const char *text, const char *end) {
    static const char *const CODES[] = {
        [HS_STRONG] = "1", [HS_FAINT] = "2", [HS_GOOD] = "1;32", [HS_CAUTION] = "1;33", [HS_BAD] = "1;31"};
    const bool styled = terminal->colour && style != HS_NORMAL;
    if (styled) {
        (void)fprintf(terminal->stream, "\033[%sm", CODES[style]);
    }
    while (text < end) {
        const hs_character character = hs_character_at(text);
        if (character.valid && !is_control(character.code)) {
            (void)fwrite(text, 1, character.bytes, terminal->stream);
        } else {
            (void)fputs(*text == '\t' || *text == '\n' ? " " : HS_REPLACEMENT_CHARACTER, terminal->stream);
        }
        text += character.bytes;
    }
    if (styled) {
        (void)fputs("\033[0m", terminal->stream);
    }
}

static void put_list(const hs_terminal *terminal, hs_style style, const char *format, va_list arguments) {
    hs_text text = {0};
    hs_text_add_list(&text, format, arguments);
    if (text.length > 0) {
        put_until(terminal, style, text.data, text.data + text.length);
    }
    free(text.data);
}

void hs_terminal_put(const hs_terminal *terminal, hs_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_list(terminal, style, format, arguments);
    va_end(arguments);
}

void hs_terminal_line(const hs_terminal *terminal, hs_style style, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_list(terminal, style, format, arguments);
    va_end(arguments);
    hs_terminal_break(terminal);
}

void hs_terminal_break(const hs_terminal *terminal) {
    (void)fputc('\n', terminal->stream);
}

void hs_terminal_heading(const hs_terminal *terminal, const char *title) {
    hs_terminal_break(terminal);
    hs_terminal_line(terminal, HS_STRONG, "%s", title);
}

/* After the last word that fits, or after the first if none does. */
static const char *end_of_line(const char *text, size_t room) {
    const char *end = text + strcspn(text, " ");
    while (*end != '\0') {
        const char *further = end + 1 + strcspn(end + 1, " ");
        if (width_until(text, further) > room) {
            break;
        }
        end = further;
    }
    return end;
}

void hs_terminal_wrap(const hs_terminal *terminal, hs_style style, size_t indent, const char *text) {
    const size_t room =
        terminal->columns > indent + LEAST_WRAPPED ? terminal->columns - indent : LEAST_WRAPPED;
    for (;;) {
        const char *end = end_of_line(text, room);
        put_until(terminal, style, text, end);
        hs_terminal_break(terminal);
        text = end + strspn(end, " ");
        if (*text == '\0') {
            return;
        }
        hs_terminal_put(terminal, HS_NORMAL, "%*s", (int)indent, "");
    }
}
