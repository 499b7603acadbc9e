/* A sweep's list of cases. */
#include <math.h>

#include "fuzz/harness.h"
#include "study/sweep/case_list.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    hs_error error = {0};
    hs_notes warnings = {0};
    hs_arena arena = {0};
    hs_case_list list = {0};
    if (accepted(hs_case_list_read(input_file(data, size), small_hall_model()->spec, &arena, &list, &warnings,
                                   &error),
                 &error)) {
        REQUIRE(list.count > 0);
        for (const hs_listed_case *each = list.cases; each < list.cases + list.count; each++) {
            for (size_t i = 0; i < list.variable_count; i++) {
                REQUIRE(!isinf(each->values[i].number));
            }
        }
    }
    hs_arena_free(&arena);
    hs_notes_free(&warnings);
    return 0;
}
