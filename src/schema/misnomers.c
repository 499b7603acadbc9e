#include "schema/misnomers.h"

#include <string.h>
#include <strings.h>

#include "base/numeric.h"

enum { MOST_KEYS = 3 };

static const struct {
    const char *section; /* its name, or the last word of it */
    const char *keys[MOST_KEYS];
    const char *advice;
} misnomers[] = {
    {"site", {"elevation"}, "write `altitude`"},
    {"loop", {"return"}, "give `delta_t`, the return less the supply"},
    {"loop", {"flow"}, "the design flow follows from the load and `delta_t`, and `heatsoak check` shows it"},
    {"pump", {"flow"}, "give `rated_flow`, for one pump, with its `rated_head`"},
    {"pump", {"count"}, "give `duty` and `standby`"},
    {"pump", {"power"}, "a pump's power follows from its flow, its head and its `efficiency`"},
    {"chiller",
     {"duty", "standby", "redundant"},
     "`count` includes standby chillers, which staging leaves off"},
    {"chiller",
     {"eer", "kw_per_ton", "efficiency"},
     "give `cop`, which may be written as \"0.56 kW/ton\" or \"10.2 EER\""},
    {"chiller", {"tons", "power"}, "give `capacity`, the cooling of one chiller, such as \"550 tons\""},
    {"tank", {"diameter"}, "give `volume` and `height`, from which the diameter follows"},
    {"tank", {"fom", "figure_of_merit"}, "give `efficiency`, the share of the volume that comes out cold"},
    {"tank", {"size"}, "write `volume`, or `capacity` for ton-hours"},
    {"cdu", {"capacity", "approach"}, "it belongs in the CDU's `rating` group"},
    {"job", {"checkpoint"}, "give `checkpoint_every`, and `checkpoint_time` for how long one takes"},
    {"event", {"time", "start"}, "write `at`"},
    {"event", {"duration", "length"}, "write `for`"},
    {"event", {"action", "type", "kind"}, "write `do`"},
};

const char *hs_misnomer_advice(const hs_section *section, const char *key) {
    const char *space = strrchr(section->name, ' ');
    const char *noun = space != NULL ? space + 1 : section->name;
    for (size_t i = 0; i < HS_COUNT_OF(misnomers); i++) {
        for (size_t k = 0; k < MOST_KEYS && misnomers[i].keys[k] != NULL; k++) {
            if (strcasecmp(misnomers[i].section, noun) == 0 && strcasecmp(misnomers[i].keys[k], key) == 0) {
                return misnomers[i].advice;
            }
        }
    }
    return NULL;
}
