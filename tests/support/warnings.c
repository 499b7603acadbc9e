#include "support/warnings.h"

#include "base/text.h"
#include "support/check.h"

void check_warned(const hs_notes *notes, const char *part, const char *file, int line) {
    char all[8 * HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(all, sizeof all);
    for (size_t i = 0; i < notes->count; i++) {
        hs_text_add(&text, "%s\n", notes->lines[i]);
    }
    check_contains(all, part, file, line);
}
