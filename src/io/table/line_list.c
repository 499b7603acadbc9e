#include "io/table/line_list.h"

#include "base/text.h"

void hs_line_list_add(hs_line_list *list, size_t first, size_t last) {
    const size_t low = first < last ? first : last;
    const size_t high = first < last ? last : first;
    const bool continues = list->span_count > 0 && low >= list->latest && low <= list->latest + 1;
    list->span_count += !continues;
    list->latest = high;
    if (list->span_count <= HS_SPANS_LISTED) {
        list->last[list->span_count - 1] = high;
        if (!continues) {
            list->first[list->span_count - 1] = low;
        }
    }
}

hs_lines_shown hs_line_list_show(const hs_line_list *list, const char *noun) {
    hs_lines_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    hs_text_add(&text, "%s%s", noun, list->span_count == 1 && list->first[0] == list->last[0] ? "" : "s");
    for (size_t i = 0; i < list->span_count && i < HS_SPANS_LISTED; i++) {
        hs_text_add(&text, "%s %zu", i > 0 ? "," : "", list->first[i]);
        if (list->last[i] != list->first[i]) {
            hs_text_add(&text, "-%zu", list->last[i]);
        }
    }
    if (list->span_count > HS_SPANS_LISTED) {
        hs_text_add(&text, " and %zu more", list->span_count - HS_SPANS_LISTED);
    }
    return shown;
}
