#include "base/notes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { MOST_NOTES = 200 };

bool hs_notes_hold(const hs_notes *notes, const char *line) {
    for (size_t i = 0; i < notes->count; i++) {
        if (strcmp(notes->lines[i], line) == 0) {
            return true;
        }
    }
    return false;
}

void hs_notes_add(hs_notes *notes, const char *format, ...) {
    if (notes == NULL || notes->count == MOST_NOTES) {
        return;
    }
    char line[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(line, sizeof line);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);

    char **lines =
        hs_notes_hold(notes, line) ? NULL : realloc(notes->lines, (notes->count + 1) * sizeof *lines);
    if (lines == NULL) {
        return;
    }
    notes->lines = lines;
    lines[notes->count] = strdup(notes->count + 1 == MOST_NOTES ? "further warnings are left out" : line);
    notes->count += lines[notes->count] != NULL;
}

void hs_notes_add_all(hs_notes *notes, const hs_notes *more) {
    for (size_t i = 0; i < more->count; i++) {
        hs_notes_add(notes, "%s", more->lines[i]);
    }
}

void hs_notes_free(hs_notes *notes) {
    for (size_t i = 0; i < notes->count; i++) {
        free(notes->lines[i]);
    }
    free(notes->lines);
    *notes = (hs_notes){0};
}
