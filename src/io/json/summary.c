#include "io/json/summary.h"

#include "io/json/json.h"
#include "io/json/summary_fields.h"

static json_t *field_json(const hs_summary_field *field, const void *item) {
    if (hs_summary_field_is_text(field)) {
        return hs_json_text(hs_summary_field_text(field, item));
    }
    const double value = hs_summary_field_number(field, item);
    if (field->type == HS_FIELD_REAL || !isfinite(value)) {
        return hs_json_number(value);
    }
    return hs_summary_field_is_flag(field) ? json_boolean(value > 0) : json_integer(llround(value));
}

json_t *hs_summary_part_json(const hs_summary_part *part, const void *item) {
    json_t *object = json_object();
    for (size_t i = 0; i < part->field_count; i++) {
        hs_json_set(object, part->fields[i].key, field_json(&part->fields[i], item));
    }
    return object;
}

static json_t *part_json(const hs_summary *summary, hs_summary_part_id id) {
    const hs_summary_part *part = &hs_summary_parts[id];
    json_t *items = part->named ? json_object() : json_array();
    const void *item = NULL;
    for (size_t i = 0; (item = hs_summary_item(summary, id, i)) != NULL; i++) {
        if (part->named) {
            hs_json_set(items, hs_summary_item_name(item), hs_summary_part_json(part, item));
        } else {
            (void)json_array_append_new(items, hs_summary_part_json(part, item));
        }
    }
    return items;
}

void hs_summary_json_add_overturnings(json_t *json, const hs_summary *summary) {
    json_t *overturnings = json_array();
    for (size_t i = 0; i < summary->overturning_count; i++) {
        const hs_overturning *one = &summary->overturnings[i];
        (void)json_array_append_new(overturnings,
                                    json_pack("{ss ss sf ss ss}", "path", one->path, "value",
                                              hs_show(one->quantity, one->value, HS_UNITS_SI).text, "typical",
                                              one->value, "unit", hs_quantity_unit(one->quantity), "reason",
                                              one->reason));
    }
    hs_json_set(json, "overturned_by", overturnings);
    hs_json_set_text(json, "overturned_together", summary->overturned_together);
    hs_json_set_count(json, "typical_values_tried", summary->typical_tried);
}

json_t *hs_summary_json(const hs_summary *summary) {
    json_t *json = hs_summary_part_json(&hs_summary_parts[HS_PART_RUN], summary);
    for (hs_summary_part_id id = HS_PART_RUN + 1; id < HS_SUMMARY_PARTS; id++) {
        hs_json_set(json, hs_summary_parts[id].key, part_json(summary, id));
    }
    hs_json_set(json, "reasons", hs_json_notes(&summary->reasons));
    hs_summary_json_add_overturnings(json, summary);
    hs_json_set(json, "warnings", hs_json_notes(&summary->warnings));
    return json;
}
