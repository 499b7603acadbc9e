#include "model/point.h"

#include <stdlib.h>
#include <string.h>

#include "model/places.h"

static hs_path place_of(const hs_model *model, hs_owner owner, size_t index) {
    hs_path place;
    hs_text text = hs_text_in(place.text, sizeof place.text);
    hs_text_add(&text, "%s", hs_place_name(model, owner, index).text);
    if (owner == HS_OF_LAYER) {
        hs_text_add(&text, ":%zu", index % model->output->tank_layers);
    }
    return place;
}

hs_path hs_point_name(const hs_model *model, hs_point point) {
    const hs_signal *signal = &hs_signals[point.signal];
    hs_path name;
    hs_text text = hs_text_in(name.text, sizeof name.text);
    hs_text_add(&text, "%s", signal->name);
    if (signal->owner != HS_OF_SITE) {
        hs_text_add(&text, ":%s", place_of(model, signal->owner, point.index).text);
    }
    return name;
}

/* `place` is NULL if none was given. */
static bool find_place(const hs_model *model, hs_owner owner, const char *place, size_t *index) {
    const size_t count = model->physical[owner];
    if (place == NULL) {
        *index = 0;
        return count == 1;
    }
    if (place[0] != '\0' && place[strspn(place, "0123456789")] == '\0') {
        *index = strtoul(place, NULL, 10);
        return *index < count;
    }
    for (*index = 0; *index < count; ++*index) {
        if (strcmp(place_of(model, owner, *index).text, place) == 0) {
            return true;
        }
    }
    return false;
}

hs_status hs_point_find(const hs_model *model, const char *name, hs_point *point, hs_error *error) {
    const size_t length = strcspn(name, ":");
    hs_path signal;
    hs_text text = hs_text_in(signal.text, sizeof signal.text);
    hs_text_add(&text, "%.*s", (int)length, name);
    HS_TRY(hs_signal_find(signal.text, &point->signal, error));
    const hs_owner owner = hs_signals[point->signal].owner;
    const size_t count = model->physical[owner];
    if (find_place(model, owner, name[length] == ':' ? name + length + 1 : NULL, &point->index)) {
        return HS_OK;
    }
    if (count == 0) {
        return HS_REFUSE(error, "%s: the scenario has no %s", name, hs_owner_name(owner));
    }
    const hs_path first = hs_point_name(model, (hs_point){point->signal, 0});
    if (count == 1) {
        return HS_REFUSE(error, "%s: the scenario has only %s", name, first.text);
    }
    return HS_REFUSE(error, "%s: name one %s, from %s to %s, or give its index, from 0 to %zu", name,
                     hs_owner_name(owner), first.text,
                     hs_point_name(model, (hs_point){point->signal, count - 1}).text, count - 1);
}
