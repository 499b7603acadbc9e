#include "schema/job.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_job_spec
static const char *const kind_names[] = {"training", "inference", NULL};
static const char *const trace_level_names[] = {"gpu", "node", "rack", "pod", "mean", NULL};
static const hs_parameter job_parameters[] = {
    {FIELD("on", on, HS_TYPE_TEXTS), REQUIRED,
     .help = "Its pods, racks or nodes, such as \"pods.main\" or (\"pods.main[0-3]\", \"pods.main[4].rack[0]\")."},
    {CHOICE("kind", kind, kind_names), NEUTRAL("training"), .help = "Training moves in lockstep. Inference draws `load` steadily, and each GPU works alone."},
    {DELAY("start", start_s), NEUTRAL("0 s"), .help = "When it joins the queue. It starts once no other job holds its GPUs."},
    {PERIOD("length", length_s), UNSET, .help = "The work to do, as undisturbed time without pauses. Without it the job never ends."},
    {PERIOD("step", step_s), ASSUMED("2 s"), USUALLY(0.1, 300), .help = "One undisturbed step: compute, then communicate."},
    {NUMBER("compute_fraction", compute_fraction, HS_FRACTION, 0.01, 1), ASSUMED("0.8"), .help = "The share of a step spent computing."},
    {SHARE("comm_power", comm_power), ASSUMED("0.7"), .help = "The share of `gpu.power` drawn while communicating or waiting for a slower GPU."},
    {NUMBER("jitter", jitter, HS_FRACTION, 0, 0.3), NEUTRAL("0"), .help = "The standard deviation of a step's length, as a share."},
    {NUMBER("load", load, HS_FRACTION, 0, 2), NEUTRAL("1"), LIVE, .help = "The share of `gpu.power` drawn while computing. It also scales a trace."},
    {NUMBER("power_cap", power_cap, HS_FRACTION, 0.05, 2), UNSET, LIVE, .help = "The most that a GPU may draw, as a share of `gpu.power`. It slows the clock."},
    {SHARE("power_floor", power_floor), NEUTRAL("0"), LIVE, .help = "The least that a GPU draws while the job runs, which smooths the swing."},
    {PERIOD("checkpoint_every", checkpoint.every_s), UNSET, .help = "The work between checkpoints. The job's start counts as one. A trace holds its own pauses, so there they take no time."},
    {DELAY("checkpoint_time", checkpoint.time_s), ASSUMED("30 s"), .help = "How long a checkpoint takes."},
    {SHARE("checkpoint_power", checkpoint.power), ASSUMED("0.2"), .help = "The share of `gpu.power` drawn meanwhile."},
    {PERIOD("evaluation_every", evaluation.every_s), UNSET, .help = "The work between evaluation pauses."},
    {DELAY("evaluation_time", evaluation.time_s), ASSUMED("1 min"), .help = "How long an evaluation takes."},
    {SHARE("evaluation_power", evaluation.power), ASSUMED("0.5"), .help = "The share of `gpu.power` drawn meanwhile."},
    {PERIOD("crash_every", crash_every_s), UNSET, .help = "The mean running time between random crashes."},
    {DELAY("restart", restart_s), ASSUMED("5 min"), .help = "After a crash, shutdown or drain: from when all its GPUs are ready until it computes again."},
    {DELAY("restart_ramp", restart_ramp_s), NEUTRAL("0 s"), .help = "The last part of `restart`, over which power climbs from idle in place of jumping."},
    {NUMBER("price", price, HS_PLAIN, 0, 1e9), UNSET, .help = "The price of a GPU-hour, in any currency."},
    {FIELD("trace", trace, HS_TYPE_FILE), UNSET, .help = "A power log that takes the place of the pattern."},
    {CHOICE("trace_per", trace_per, trace_level_names), NEUTRAL("gpu"),
     .help = "What each channel of the trace drives; the channels are dealt out in turn. \"mean\" gives every GPU their mean."},
    {POWER("trace_full_power", trace_full_power_W, 1e-3), UNSET,
     .help = "The reading that stands for `gpu.power`. Without it, readings are the watts of the GPUs that they drive."},
    {FLAG("trace_loop", trace_loop), NEUTRAL("true"), .help = "Repeat the trace; otherwise its last reading holds."},
    {DELAY("trace_shift", trace_shift_s), NEUTRAL("0 s"), .help = "How far into the trace the job starts."},
    {COUNT("channels", hints.channels, 1, HS_MOST_TRACE_CHANNELS), UNSET, .help = "The rows that make up one reading, if the file has no index column."},
    HINT(channel_column, "The file's columns that say whose each row is, parted by commas, or \"none\"."),
    FILE_HINTS("The file's columns or metric of power: a name, a part that several share, positions such as \"4-11\", or \"*\"."),
};
const hs_section hs_job_section = {"job", "Work that sets the power of some GPUs.", PARAMETERS(job_parameters)};
// clang-format on
