#include <nettle/base64.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "present/report/data.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} packing;

static packing begin(size_t count, size_t bytes_each) {
    return (packing){calloc(count + 1, bytes_each), 0};
}

static void put(packing *packed, uint32_t word, size_t bytes) {
    for (size_t i = 0; packed->bytes != NULL && i < bytes; i++) {
        packed->bytes[packed->size++] = (uint8_t)(word >> (8 * i));
    }
}

json_t *hs_pack_bytes(const uint8_t *bytes, size_t size) {
    const size_t length = BASE64_ENCODE_RAW_LENGTH(size);
    char *text = bytes != NULL ? malloc(length + 1) : NULL;
    json_t *json = NULL;
    if (text != NULL) {
        base64_encode_raw(text, size, bytes);
        json = json_stringn_nocheck(text, length);
    }
    free(text);
    return json;
}

static json_t *finish(packing *packed) {
    json_t *json = hs_pack_bytes(packed->bytes, packed->size);
    free(packed->bytes);
    return json;
}

json_t *hs_pack_floats(const double *values, size_t count) {
    packing packed = begin(count, sizeof(float));
    for (size_t i = 0; i < count; i++) {
        const float value = (float)values[i];
        uint32_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        put(&packed, bits, sizeof bits);
    }
    return finish(&packed);
}

json_t *hs_pack_levels(const double *values, size_t count) {
    double low = INFINITY;
    double high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    if (!isfinite(high - low)) {
        low = high = 0;
    }
    const double step = (high - low) / (UINT16_MAX - 1);
    packing packed = begin(count, sizeof(uint16_t));
    for (size_t i = 0; i < count; i++) {
        const double level = isfinite(values[i]) ? hs_ratio(values[i] - low, step, 0) : UINT16_MAX;
        put(&packed, (uint32_t)lround(level), sizeof(uint16_t));
    }
    return json_pack("{s:f, s:f, s:o}", "low", low, "step", step, "codes", finish(&packed));
}

json_t *hs_pack_line(const hs_thinning *thinning, bool with_times) {
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    const size_t room = 2 * thinning->span_count + 2;
    hs_sample *kept = HS_NEW(&arena, hs_sample, room);
    double *times_s = HS_NEW(&arena, double, room);
    double *values = HS_NEW(&arena, double, room);
    if (kept == NULL || times_s == NULL || values == NULL) {
        return NULL;
    }
    const size_t count = hs_thinning_finish(thinning, kept);
    for (size_t i = 0; i < count; i++) {
        times_s[i] = kept[i].time_s;
        values[i] = kept[i].value;
    }
    return json_pack("{so so*}", "values", hs_pack_floats(values, count), "time",
                     with_times ? hs_pack_floats(times_s, count) : NULL);
}
