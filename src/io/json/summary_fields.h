/* Every scalar of a summary, declared once. JSON, the columns of a sweep and the reference all read these
 * tables. */
#ifndef HS_IO_JSON_SUMMARY_FIELDS_H
#define HS_IO_JSON_SUMMARY_FIELDS_H

#include "analysis/summary.h"

/* The C type of a field. */
typedef enum {
    HS_FIELD_REAL,  /* double */
    HS_FIELD_WHOLE, /* a double that counts things */
    HS_FIELD_COUNT, /* size_t */
    HS_FIELD_FLAG,
    HS_FIELD_UNLIMITED, /* whether a double is infinite, which JSON cannot tell from having no value */
    HS_FIELD_TEXT,
    HS_FIELD_VERDICT,
    HS_FIELD_GPU_MODE
} hs_field_type;

typedef struct {
    const char *key;
    size_t offset;
    hs_field_type type;
    hs_quantity quantity;
    const char *unit; /* that the key ends in, as result files spell it */
    double unit_size; /* in SI */
    const char *description;
} hs_summary_field;

typedef enum {
    HS_PART_RUN,
    HS_PART_PODS,
    HS_PART_LOOPS,
    HS_PART_PLANTS,
    HS_PART_JOBS,
    HS_PART_COSTLIEST_JOBS,
    HS_PART_EVENTS,
    HS_PART_THROTTLING,
    HS_PART_FAULTS,
    HS_PART_OUTLIERS,
    HS_PART_HUNTING,
    HS_SUMMARY_PARTS
} hs_summary_part_id;

typedef struct {
    const char *key; /* NULL for the run as a whole */
    bool named;      /* its items are known by name, and not by place */
    const char *description;
    const hs_summary_field *fields;
    size_t field_count;
} hs_summary_part;

extern const hs_summary_part hs_summary_parts[HS_SUMMARY_PARTS];

/* The struct that the part's fields are read from, or NULL once `index` is past the last. */
const void *hs_summary_item(const hs_summary *summary, hs_summary_part_id part, size_t index);

/* For an item of a named part. */
const char *hs_summary_item_name(const void *item);

bool hs_summary_field_is_text(const hs_summary_field *field);

/* In the field's `unit`. A flag gives 0 or 1, a verdict or a mode its enum, and other text NaN. */
double hs_summary_field_number(const hs_summary_field *field, const void *item);

/* NULL for a number, and for text that does not apply. */
const char *hs_summary_field_text(const hs_summary_field *field, const void *item);

static inline bool hs_summary_field_is_flag(const hs_summary_field *field) {
    return field->type == HS_FIELD_FLAG || field->type == HS_FIELD_UNLIMITED;
}

#endif
