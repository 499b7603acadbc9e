#include "schema/rack.h"

#include "schema/declare.h"

// clang-format off
#define SPEC hs_rack_spec
static const hs_parameter rack_parameters[] = {
    PRESET,
    {COUNT("count", count, 1, 1000), NEUTRAL("1"), .help = "Racks in each pod."},
    {COUNT("nodes", nodes, 1, HS_MOST_NODES), NEUTRAL("1"), .help = "Parallel coolant branches in a rack."},
    {COUNT("gpus_per_node", gpus_per_node, 0, 64), NEUTRAL("1"), .help = "0 for a network or storage rack."},
    {COUNT("plates_in_series", plates_in_series, 1, 64), NEUTRAL("1"), .help = "How many of a node's plates the coolant passes in turn."},
    {POWER("power", power_W, 0), DERIVED_AS("the GPUs' power over `capture`"), .help = "The whole rack at design load."},
    {SHARE("capture", capture), BEST_CASE("1", "0.85", ASSUMED), .help = "The share of `power` that goes to the coolant; the rest goes to the air."},
    {NUMBER("non_gpu_load", non_gpu_load, HS_FRACTION, 0, 2), NEUTRAL("1"), LIVE, .help = "What CPUs, switches and fans draw, as a share of their design power."},
    {FLAG("powered", powered), NEUTRAL("true"), .help = "A rack that is powered down still takes its flow."},
    {FLOW("flow", flow_m3_s), SIZED_AS("from `flow_table`, or 1.5 L/min per kW (Open Compute Project)"), .help = "A rack's design flow."},
    {TABLE("flow_table", flow_table, 2, HS_TEMPERATURE, HS_FLOW), UNSET, .help = "The maker's rows of rising supply temperature and the flow needed at it."},
    {PRESSURE("pressure_drop", pressure_drop_Pa, 1), ASSUMED("100 kPa"), .help = "The rack's loss at `rated_flow`."},
    {FLOW("rated_flow", rated_flow_m3_s), SIZED_AS("the design flow"), .help = "The flow at which `pressure_drop` is stated."},
    {LIQUID_TEMPERATURE("rated_temperature", rated_C), DERIVED_AS("the design mean"), .help = "The coolant temperature at which `pressure_drop` is stated."},
    {NUMBER("loss_exponent", loss_exponent, HS_PLAIN, 1, 2), NEUTRAL("2"),
     .help = "Loss goes with flow to this power, and with viscosity to the power of 2 less this."},
    {NUMBER("manifold_loss", manifold_loss, HS_FRACTION, 0, 0.8), BEST_CASE("0", "0.1", ASSUMED),
     .help = "The manifolds' loss up to the far node, as a share of a node's own, if all nodes took equal flow."},
    {NUMBER("loss_spread", loss_spread, HS_FRACTION, 0, 0.9), BEST_CASE("0", "0.1", ASSUMED),
     .help = "Nodes' loss coefficients run evenly from this much under the mean, at node 0, to this much over it."},
    {LIQUID_TEMPERATURE("supply_limit", supply_limit_C), UNSET, .help = "The warmest supply that the maker allows."},
    {LIQUID_TEMPERATURE("return_limit", return_limit_C), UNSET, .help = "The warmest return that the maker allows."},
    IT_WIRING,
};
const hs_section hs_rack_section = {"rack", "Identical racks, in parallel on the pod's header.", PARAMETERS(rack_parameters)};
#undef SPEC

#define SPEC hs_gpu_spec
#define DIE_TEMPERATURE(name, field) NUMBER(name, field, HS_TEMPERATURE, 0, 200)
static const hs_parameter gpu_parameters[] = {
    PRESET,
    {FIELD("nvidia_smi", nvidia_smi, HS_TYPE_FILE), UNSET,
     .help = "Output of `nvidia-smi -q`, as text or XML. It gives `power`, `min_power_limit`, `throttle`, `slowdown` and `shutdown`, unless the scenario does."},
    {NUMBER("power", power_W, HS_POWER, 1, 1e5), ASSUMED("1000 W"), LIVE, USUALLY(50, 5000), .help = "One GPU at full load."},
    {NUMBER("load", load, HS_FRACTION, 0, 2), NEUTRAL("1"), LIVE, .help = "The share of `power` drawn by a GPU that belongs to no job."},
    {NUMBER("idle_power", idle_power, HS_FRACTION, 0, 0.9), ASSUMED("0.1"), .help = "The share of `power` drawn while its job is not running."},
    {NUMBER("resistance", resistance_K_W, HS_RESISTANCE, 0, 10), ASSUMED("0.012 K/W"), USUALLY(0, 0.2), .help = "(Die - plate) / heat."},
    {NUMBER("heat_capacity", heat_capacity_J_K, HS_HEAT_CAPACITY, 0, 1e5), NEUTRAL("0 J/K"), .help = "The die's own, if it is to lag its power."},
    {FLAG("protection", protection), NEUTRAL("true"), .help = "Without it a GPU never throttles, slows down or shuts down."},
    {DIE_TEMPERATURE("throttle", throttle_C), ASSUMED("87 C"), .help = "Power is cut to hold the die here."},
    {DIE_TEMPERATURE("slowdown", slowdown_C), ASSUMED_AS("2 K over `throttle`"), .help = "The hardware halves the clock here."},
    {DIE_TEMPERATURE("shutdown", shutdown_C), ASSUMED_AS("3 K over `slowdown`"), .help = "The GPU turns off here."},
    {DIE_TEMPERATURE("recover", recover_C), ASSUMED_AS("20 K under `throttle`"), .help = "A GPU that has shut down starts to reboot once it is this cool."},
    {DELAY("reboot", reboot_s), ASSUMED("5 min"), .help = "From then, or from the return of power, until it works again."},
    {SHARE("min_power", min_power), ASSUMED_AS("what 0.15 of the clock takes; 0.25 with `clock_exponent`"), .help = "The share of `power` below which throttling cannot go."},
    {POWER("min_power_limit", min_power_limit_W, 0), ASSUMED_AS("a quarter of `power`"), .help = "The least power cap that the GPU accepts. A lower one is warned of."},
    {TABLE("clock_curve", clock_curve, 2, HS_FRACTION, HS_FRACTION), DERIVED_AS("midway between the measured A100 and H100"),
     .help = "Rows of a rising share of `power` and the share of full clock that it gives."},
    {NUMBER("clock_exponent", clock_exponent, HS_PLAIN, 1, 4), UNSET, .help = "In place of `clock_curve`: power above idle goes with the clock to this power."},
    {NUMBER("leakage", leakage_per_K, HS_PER_KELVIN, 0, 0.02), BEST_CASE("0 /K", "0.002 /K", ASSUMED),
     .help = "Further power for each kelvin of die above `leakage_from`, as a share of what it draws. A trace already holds its leakage."},
    {DIE_TEMPERATURE("leakage_from", leakage_from_C), ASSUMED("75 C"), .help = "The die temperature up to which `power` holds."},
    {NUMBER("scatter", scatter, HS_FRACTION, 0, 0.25), BEST_CASE("0", "0.02", ASSUMED), .help = "The standard deviation of power between GPUs, as a share."},
};
const hs_section hs_gpu_section = {"gpu", "Each GPU of the pod.", PARAMETERS(gpu_parameters)};
#undef SPEC

#define SPEC hs_plate_spec
static const hs_parameter plate_parameters[] = {
    {NUMBER("heat_capacity", heat_capacity_J_K, HS_HEAT_CAPACITY, 1, 1e6), ASSUMED("480 J/K"), USUALLY(50, 5000),
     .help = "Metal and coolant together. The default is 60 mL of water and 0.6 kg of copper."},
    {NUMBER("resistance", resistance_K_W, HS_RESISTANCE, 1e-5, 10), ASSUMED("0.02 K/W"), USUALLY(0.002, 0.2),
     .help = "(Plate - coolant inlet) / heat, at `rated_flow`."},
    {FLOW("rated_flow", rated_flow_m3_s), SIZED_AS("the plate's design flow, or the least that can give the default `resistance`"), .help = "The flow at which `resistance` is stated."},
    {NUMBER("scatter", scatter, HS_FRACTION, 0, 0.25), BEST_CASE("0", "0.05", ASSUMED), .help = "The standard deviation of `resistance` between plates, as a share."},
};
const hs_section hs_plate_section = {"plate", "The cold plate on each GPU.", PARAMETERS(plate_parameters)};
// clang-format on
