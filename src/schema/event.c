#include "schema/event.h"

#include "schema/declare.h"

// clang-format off
const char *const hs_verb_names[] = {
    "trip", "restore", "sag", "block", "wear", "foul", "stick", "fail-start", "leak", "lag", "drift", "silence",
    "fail-transfer",
    "crash", "checkpoint", "set", "follow", NULL};

#define SPEC hs_event_spec
static const hs_parameter event_parameters[] = {
    {TEXT("name", name), UNSET, .help = "Gives its settings a path, such as events.outage.at."},
    {DELAY("at", at_s), NEUTRAL("0 s"), .help = "When it happens. The steady start comes before an event at 0 s, but takes the first value of a file that is followed from then."},
    {CHOICE("do", verb, hs_verb_names), REQUIRED, .help = "What happens."},
    {TEXT("target", target), REQUIRED, .help = "The equipment, job or setting that it happens to."},
    {NUMBER("for", for_s, HS_DURATION, 1e-6, LONGEST_RUN_S), UNSET, .help = "Undoes the event after this long."},
    {PERIOD("every", every_s), UNSET, .help = "Repeats the event until the run ends."},
    {DELAY("over", over_s), NEUTRAL("0 s"), .help = "For set and drift: how long the change takes."},
    {TEXT("value", value), UNSET, .help = "For set: the new value."},
    {NUMBER("loss_factor", loss_factor, HS_PLAIN, 0.01, 1e18), UNSET, .help = "For block: multiplies the branch's loss coefficient. Without it the branch is shut."},
    {NUMBER("factor", factor, HS_PLAIN, 1e-3, 1e6), UNSET, .help = "For wear: multiplies the pump's pressure rise. For foul: multiplies the film resistance."},
    {SHARE("opening", opening), UNSET, .help = "For stick: where the valve sticks. Without it, where it is."},
    {NUMBER("rate", rate_m3_s, HS_FLOW, 1e-12, 100), UNSET, .help = "For leak: how fast the reservoir drains."},
    {DELAY("lag", lag_s), UNSET, .help = "For lag: added to the sensor's time constant."},
    {NUMBER("offset", offset_K, HS_DIFFERENCE, -100, 100), UNSET, .help = "For drift: the reading less the truth."},
    {FIELD("file", file, HS_TYPE_FILE), UNSET, .help = "For follow: a CSV file whose first row falls at `at`."},
    FILE_HINTS("The file's column or point to follow, by its name or position."),
};
const hs_section hs_event_section = {"event", "Something that happens at a set time.", PARAMETERS(event_parameters)};
// clang-format on
