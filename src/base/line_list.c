#include "base/line_list.h"

#include "base/text.h"

void hs_line_list_add(hs_line_list *list, size_t one, size_t other) {
    const size_t first = one < other ? one : other;
    const size_t last = one < other ? other : one;
    for (size_t i = 0; i < list->span_count; i++) {
        if (first <= list->last[i] + 1 && last + 1 >= list->first[i]) {
            list->first[i] = first < list->first[i] ? first : list->first[i];
            list->last[i] = last > list->last[i] ? last : list->last[i];
            return;
        }
    }
    if (list->span_count == HS_SPANS_LISTED) {
        list->has_more = true;
        return;
    }
    list->first[list->span_count] = first;
    list->last[list->span_count++] = last;
}

hs_lines_shown hs_line_list_show(const hs_line_list *list, const char *noun) {
    hs_lines_shown shown;
    hs_text text = hs_text_in(shown.text, sizeof shown.text);
    hs_text_add(&text, "%s%s", noun, list->span_count == 1 && list->first[0] == list->last[0] ? "" : "s");
    for (size_t i = 0; i < list->span_count; i++) {
        hs_text_add(&text, "%s %zu", i > 0 ? "," : "", list->first[i]);
        if (list->last[i] != list->first[i]) {
            hs_text_add(&text, "-%zu", list->last[i]);
        }
    }
    if (list->has_more) {
        hs_text_add(&text, " and others");
    }
    return shown;
}
