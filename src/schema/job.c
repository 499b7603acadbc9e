#include "schema/job.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_job_spec
static const char *const kind_names[] = {"training", "inference", NULL};
static const char *const trace_level_names[] = {"gpu", "node", "rack", "pod", "mean", NULL};
static const char *const placement_names[] = {"as-logged", "first-fit", NULL};
static const hs_parameter job_parameters[] = {
    {FIELD("on", on, HS_TYPE_TEXTS), DERIVED_AS("with a `log`, all powered racks; otherwise required"),
     .help = "Its pods, racks or nodes, such as \"pods.main\", (\"pods.main[0-3]\", \"pods.main[4].rack[0]\") or, with a map, \"gpu[001-064]\"."},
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
    {FIELD("spares", spares, HS_TYPE_TEXTS), UNSET, .help = "Nodes, named as in `on`, that take the place of those it loses. Jobs may share them."},
    {DELAY("replace_time", replace_s), ASSUMED("5 min"), .help = "From a crash until spares are in the job. `restart` follows."},
    {COUNT("shrink_by", shrink_by, 0, HS_MOST_GPUS), NEUTRAL("0"),
     .help = "Short of nodes and spares, it restarts with a multiple of this many nodes fewer. With 0 it waits for them."},
    {COUNT("min_nodes", min_nodes, 1, HS_MOST_GPUS), NEUTRAL("1"), .help = "The fewest nodes that it shrinks to."},
    {FLAG("regrow", regrow), NEUTRAL("true"),
     .help = "A job that has shrunk checkpoints and restarts as soon as it can be larger. Otherwise it grows only when it next restarts."},
    {NUMBER("price", price, HS_PLAIN, 0, 1e9), UNSET, .help = "The price of a GPU-hour, in any currency."},
    {FIELD("log", log, HS_TYPE_FILE), UNSET,
     .help = "Output of `sacct`, or a file in the Standard Workload Format. Each row is a job with these settings, and its own start, length and nodes."},
    {TEXT("log_start", log_start), NEUTRAL("first"),
     .help = "Where in the log the run starts: \"first\", \"busiest\", a date such as \"2026-03-02 08:00\", or a time from its first start."},
    {CHOICE("placement", placement, placement_names), NEUTRAL("as-logged"),
     .help = "Where a log's jobs run: on the hosts that it lists, or on the first free nodes. Without node lists or a map it is first-fit."},
    {NUMBER("processors_per_node", processors_per_node, HS_PLAIN, 1, 1e6), DERIVED_AS("the log's MaxProcs over its MaxNodes, or 1"),
     .help = "How many processors of the Standard Workload Format make a node."},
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
