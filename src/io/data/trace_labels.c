/* Prometheus starts a new series whenever a label changes, as when a job lands on a GPU. This joins them. */
#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "base/numeric.h"
#include "base/text.h"
#include "io/data/trace_channels.h"

/* The labels in `name{gpu="0", pod="a"}` that say whose it is. A GPU's UUID does so alone. Beside
 * a host, an instance is only the address of an exporter, which may move. */
static bool add_identity(hs_text *identity, const char *heading) {
    const bool has_host = strstr(heading, "ostname=\"") != NULL || strstr(heading, "node=\"") != NULL;
    for (const char *equals = strchr(heading, '{');
         equals != NULL && (equals = strstr(equals, "=\"")) != NULL;) {
        const char *key = equals;
        while (isalnum((unsigned char)key[-1]) || key[-1] == '_') {
            key--;
        }
        const char *end = equals + 2 + strcspn(equals + 2, "\"");
        const hs_meaning meaning = hs_words_meaning(key, (size_t)(equals - key));
        const bool is_uuid =
            hs_means(meaning, HS_SAYS_UUID, HS_SAYS_OWNER | HS_HAS_UNKNOWN_WORD) && end > equals + 2;
        identity->length = is_uuid ? 0 : identity->length;
        const bool is_address = strncmp(key, "instance=", strlen("instance=")) == 0 && has_host;
        if (is_uuid || (hs_means_owner(meaning) && !is_address)) {
            hs_text_add(identity, "%.*s,", (int)(end - key), key);
        }
        if (is_uuid) {
            return true;
        }
        equals = end;
    }
    return false;
}

/* Whether the two were logged side by side for most of the shorter, as two supplies of one server are. Under
   one UUID they may also be copies, as the slices of a GPU are, or the older may linger for the five minutes
   that Prometheus looks back. */
static bool are_two_things(const hs_samples *a, const hs_samples *b, bool share_uuid) {
    static const double LOOK_BACK_S = 300;
    const double usual_s = hs_samples_interval_s(a);
    size_t together = 0;
    for (size_t i = 0; i < b->series.count; i++) {
        const size_t before = hs_series_find(&a->series, b->series.time_s[i]);
        const double since_s = b->series.time_s[i] - a->series.time_s[before];
        together += since_s >= 0 && since_s <= 0.99 * usual_s &&
                    !(share_uuid && a->series.value[before] == b->series.value[i]);
    }
    if (share_uuid) {
        return (double)together * usual_s > LOOK_BACK_S + usual_s ||
               (2 * together > a->series.count && 2 * together > b->series.count);
    }
    return 2 * together > hs_min_size(a->series.count, b->series.count);
}

/* Where both have a reading, the series that began later is the live one. Empties `from`. */
static hs_status join(hs_samples *into, hs_samples *from, hs_error *error) {
    const bool from_is_newer = from->series.time_s[0] >= into->series.time_s[0];
    hs_samples joined = {0};
    hs_status status = HS_OK;
    for (size_t i = 0, j = 0; status == HS_OK && (i < into->series.count || j < from->series.count);) {
        const double into_s = i < into->series.count ? into->series.time_s[i] : INFINITY;
        const double from_s = j < from->series.count ? from->series.time_s[j] : INFINITY;
        const bool takes_from = from_s < into_s || (from_s == into_s && from_is_newer);
        status = takes_from ? hs_samples_add(&joined, from_s, from->series.value[j], from->line[j], error)
                            : hs_samples_add(&joined, into_s, into->series.value[i], into->line[i], error);
        i += into_s <= from_s;
        j += from_s <= into_s;
    }
    hs_samples_free(into);
    hs_samples_free(from);
    *into = joined;
    return status;
}

hs_status hs_channels_join_relabelled(hs_channels *all, hs_error *error) {
    json_t *places = json_object();
    hs_status status = places != NULL ? HS_OK : HS_OUT_OF_MEMORY(error);
    size_t kept = 0;
    for (size_t i = 0; i < all->count; i++) {
        char buffer[1024] = "";
        hs_text identity = hs_text_in(buffer, sizeof buffer);
        const bool has_uuid =
            all->channels[i].heading != NULL && add_identity(&identity, all->channels[i].heading);
        const json_t *place = status == HS_OK ? json_object_get(places, buffer) : NULL;
        hs_samples *first = place != NULL ? &all->channels[json_integer_value(place)].samples : NULL;
        if (first != NULL && !are_two_things(first, &all->channels[i].samples, has_uuid)) {
            status = join(first, &all->channels[i].samples, error);
            continue;
        }
        if (status == HS_OK && place == NULL && buffer[0] != '\0' &&
            json_object_set_new_nocheck(places, buffer, json_integer((json_int_t)kept)) != 0) {
            status = HS_OUT_OF_MEMORY(error);
        }
        all->channels[kept++] = all->channels[i];
    }
    all->count = kept;
    json_decref(places);
    return status;
}
