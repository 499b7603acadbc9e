/* Model: a scenario compiled for the engine. It never changes, so threads may share it.

   A "kind" is a group written in the scenario. A "class" is the set of physical pods, racks, nodes or GPUs of
   one kind that nothing tells apart; it is solved once and counted `count` times. */
#ifndef HS_MODEL_MODEL_H
#define HS_MODEL_MODEL_H

#include <stdint.h>

#include "base/limits.h"
#include "base/time.h"
#include "control/instrument.h"
#include "control/rule.h"
#include "model/file_source.h"
#include "model/target.h"
#include "physics/exchanger.h"
#include "physics/fluid.h"
#include "physics/gpu.h"
#include "physics/pump.h"
#include "schema/chiller.h"
#include "schema/event.h"
#include "schema/loop.h"
#include "schema/pod.h"
#include "schema/room.h"
#include "schema/signal.h"
#include "schema/tank.h"
#include "workload/job.h"

#define HS_NONE SIZE_MAX
#define HS_PRIMARY_PUMP_EFFICIENCY 0.75
#define HS_ROOM_AIR_J_M3_K 1180.0 /* near 27 C */

/* A setting that may change during a run: an index into the values that State keeps. */
typedef size_t hs_input;

/* Density and heat capacity are constant in a circuit, so that its energy is exactly accounted for. */
typedef struct {
    hs_fluid fluid;
    double mean_C; /* at design, where they are taken */
    double heat_J_m3_K;
    double viscosity_Pa_s;
} hs_coolant;

enum { HS_PIPE_PARCELS = 32 };

/* The supply side or the return side of a circuit, which are alike: a stirred volume at the load, and a plug.
 */
typedef struct {
    double stirred_J_K;
    double parcel_J_K;
} hs_pipe_design;

/* ---- Equipment ---- */

typedef struct {
    size_t source;
    size_t backup; /* HS_NONE without one */
    hs_feed feed;
    hs_time transfer;
    size_t later_steps; /* of a generator's load, until its own */
} hs_wiring;

/* A row of the table of equipment: one machine of the plant, or a class of a pod's parts. Nodes and GPUs,
   being so many, are reached through their rack. */
typedef struct {
    hs_kind kind;
    size_t owner;         /* as a target's */
    size_t at[HS_LEVELS]; /* its indices in a target; of a class, those of its first member */
    size_t parent;        /* the unit that it is a part of, or HS_NONE */
    size_t index;         /* of a pod, CDU, rack, chiller or tank, in the Model's array of those */
    hs_group *group;      /* its settings, or else those of its parent */
    hs_wiring wiring;
    size_t controller; /* of a chiller or a tank; HS_NONE for an ideal one, here and elsewhere */
    bool is_it_load;
    bool draws_power; /* by its own wiring */
    bool absent;      /* it takes events, but is not there to fail: a tank of no volume, say */
} hs_equipment;

/* Some rows of that table. */
typedef struct {
    size_t first;
    size_t count;
} hs_equipment_range;

/* A board, with its utility, generator and UPS. The first is the site's own. */
typedef struct {
    hs_group *group;
    const hs_power_spec *spec;
    size_t fed_from; /* HS_NONE unless it shares another's utility and generator */
    size_t root;     /* the source that has those: itself, or the first of such a chain */
    bool used;
    uint64_t key;
    size_t board; /* these four are units */
    size_t utility;
    size_t generator;
    size_t ups;
} hs_power_source;

typedef struct {
    const hs_pump_spec *spec;
    hs_pump_curve curve;
    double rated_W;
    double run_out_m3_s; /* beyond it the curve is a guess */
    hs_input speed;
    hs_input flow_share;
    size_t count;
    size_t first; /* these two only where the set is solved */
    size_t first_unit;
} hs_pump_set;

/* ---- Pods as written ---- */

typedef struct {
    hs_group *group;
    const hs_rack_spec *spec;
    size_t first_rack; /* these three within a pod */
    size_t first_node;
    size_t first_gpu;
    size_t gpus;
    double liquid_W;       /* at design, GPUs included */
    double other_liquid_W; /* without them */
    double air_W;
    double plate_capacity_rate_W_K; /* at design flow */
    double opening_scale;           /* makes an undisturbed rack take design flow */
    hs_input non_gpu_load;
} hs_rack_kind;

typedef struct {
    hs_group *group;
    const hs_cdu_spec *spec;
    const hs_valve_spec *valve;
    hs_exchanger exchanger;
    hs_pump_set pumps;
    double design_rise_Pa; /* of its pumps */
    double filter_Pa_s_m3;
    hs_input filter_loading;
    hs_input valve_opening;
} hs_cdu_kind;

typedef struct {
    hs_group *group;
    const hs_pod_spec *spec;
    const hs_gpu_spec *gpu;
    const hs_plate_spec *plate;
    const hs_sensor_spec *sensor;
    const hs_data_file *map;                  /* may be NULL */
    const hs_workload_control_spec *workload; /* NULL under any other flow control */
    hs_firmware firmware;
    hs_plate_stack stack;
    hs_coolant coolant;
    hs_pipe_design pipe;
    size_t loop; /* HS_NONE with fixed facility water, or when it rejects to air */
    size_t air_loop;
    bool to_air;

    size_t rack_kind_count;
    hs_rack_kind *rack_kinds;
    size_t cdu_kind_count;
    hs_cdu_kind *cdu_kinds;
    const hs_cdu_kind *cdu[HS_MOST_CDUS]; /* of one circuit */
    size_t cdu_count;
    size_t pump_count;
    size_t unit_count; /* of one circuit, racks aside */

    size_t circuits; /* these four in each pod; with in-rack CDUs a circuit is a rack */
    size_t racks;
    size_t nodes;
    size_t gpus;
    size_t first_pod; /* physical indices, which run through the scenario */
    size_t first_circuit;
    size_t first_rack;
    size_t first_node;
    size_t first_gpu;

    double liquid_W; /* these four of one pod, at design */
    double air_W;
    double flow_m3_s;
    double facility_flow_m3_s;
    double facility_heat_J_m3_K;
    double rack_drop_Pa;   /* racks are balanced to the most resistant */
    hs_pipe_design branch; /* of the loop, to all these pods; all zeroes without one */
    double branch_share;   /* of the loop's flow */
    size_t first_class;    /* of its circuits */
    size_t class_count;

    hs_input gpu_power;
    hs_input gpu_load;
    hs_input supply;
    hs_input delta_t;
    hs_input facility_supply;
    hs_input facility_flow;
} hs_pod_kind;

/* ---- Pods as solved ---- */

typedef struct {
    const hs_pod_kind *kind;
    double count;
    size_t member; /* the first: its pod x the kind's circuits + its place in the pod */
    size_t last_member;
    uint64_t key;
    double share; /* of its pod's liquid heat */
    double flow_m3_s;
    double gpus;
    bool has_jobs;
    bool replays; /* a job log */
    size_t unit;  /* these three are units */
    size_t facility;
    size_t sensor;
    hs_input *own_inputs; /* where it reads each input; NULL unless some are driven for its pod alone */
    size_t first_controller;
    size_t controller_count;
    size_t valve_controller;
    size_t pump_controller;
    size_t first_cdu;
    size_t first_pump;
    size_t first_rack;
    size_t rack_count;
    size_t first_batch;
    size_t batch_count;
    size_t first_set;
    size_t set_count;
} hs_circuit;

typedef struct {
    const hs_cdu_kind *kind;
    size_t circuit;
    size_t unit; /* these three are units */
    size_t power;
    size_t valve;
    hs_pump_set pumps;
} hs_cdu;

typedef struct {
    const hs_rack_kind *kind;
    size_t circuit;
    size_t unit;
    double count;  /* in one circuit */
    size_t member; /* the first, by its place in the pod */
    size_t first_node;
    size_t node_count;
    size_t first_batch;
    size_t batch_count;
    uint32_t *node_of;      /* the class of the node at each place in the rack */
    uint32_t *gpu_class_of; /* and of each GPU */
} hs_rack_class;

typedef struct {
    double count; /* in one rack */
    size_t member;
    size_t rack;
    size_t set;      /* the first, if each of its GPUs is one */
    uint64_t cohort; /* alike for nodes with the same events and jobs, whatever their scatter and place */
} hs_node_class;

/* Some consecutive items of an array. */
typedef struct {
    size_t first;
    size_t count;
} hs_slice;

/* A set is those GPUs of a rack that one job holds at a time, and that policies treat alike: some nodes or,
   where jobs share a node, one GPU of it. */
typedef struct {
    size_t rack;
    size_t node; /* its first class of nodes; its only one if spares, shrinking or a rule may pick nodes */
    hs_slice batches;
    hs_slice fellows; /* the sets of its nodes: itself, unless jobs share those */
    hs_slice claims;  /* in the Model's `claimants` */
    double gpus;      /* physical ones */
    bool reserved;    /* for jobs, so it idles while none holds it */
    bool expendable;  /* it is one physical node, which a job that shrinks may leave idle */
} hs_gpu_set;

/* A batch is those GPU classes of a set that are asked for the same power at all times, and stand at the
   same place in their series of plates. */
typedef struct {
    size_t rack;
    size_t set;
    size_t first_class;
    size_t class_count;
    double gpus; /* in one rack */
    double most_power_scale;
    size_t place[HS_TRACE_MEAN]; /* physical GPU, node, rack and pod of one member, which pick a trace's
                                    channel */
    bool has_channel;            /* of a trace, which may not be that of other batches */
    bool in_series;              /* its nodes have plates in series */
    bool asks_as_before;         /* its demand is that of the batch before it, under the same orders */
    bool follows;                /* other plates */
} hs_batch;

typedef struct {
    size_t count;
    double *members; /* in one rack */
    double *power_scale;
    double *ua_W_K;
    uint32_t *node;
    uint32_t *batch;
    uint32_t *upstream;
    uint32_t *member; /* the first, by its place in the rack */
} hs_gpu_classes;

/* ---- Plant ---- */

/* What a loop's return passes on its way to the supply: units of one kind, in parallel. */
typedef struct {
    hs_kind kind;
    const char *label;
    hs_stage_role role;
    size_t loop;
    hs_equipment_range units;

    /* Under HS_STORES: those of its units that stand so. */
    hs_tank_placement placement;

    /* Under HS_REJECTS_HEAT. */
    const hs_rejection *rejection;
    hs_group *group;
    const void *rating;
    double restart_s; /* NaN if it needs no power */
    hs_input first_input;
    size_t input_count;
    size_t controller;
} hs_stage;

/* The most room that a rejection stage's settings may take. */
enum { HS_MOST_STAGE_SPEC_BYTES = 512 };

typedef struct {
    const hs_tank_spec *spec;
    size_t loop;
    size_t unit;
    size_t chiller; /* that it goes with, or HS_NONE */
    double efficiency;
    double flow_share; /* of its stage's, with all in service */
    double parcel_J_K;
    double dispersion;
    double conduction_per_s;
    double froude;
    size_t first_cell;
} hs_tank;

typedef struct {
    hs_group *group;
    const hs_loop_spec *spec;
    bool is_plant;
    size_t plant; /* the one that it uses, or HS_NONE */
    hs_coolant coolant;
    hs_pipe_design pipe;
    double connected_W; /* all its loads at design */
    double flow_m3_s;   /* at design */
    double pumped_m3_s; /* the same at the rise that is achieved at first */
    hs_pump_set pumps;
    size_t pump_controller;
    double plant_share; /* of its plant's flow */
    size_t unit;

    size_t pod_kind_count; /* whose CDUs it cools */
    size_t *pod_kinds;

    size_t first_stage;
    size_t stage_count;
    const hs_staging_spec *staging;
    size_t first_chiller;
    size_t chiller_count;
    uint64_t chiller_key; /* of their random draws */
    size_t first_tank;
    size_t tank_count;
    size_t main_tank;      /* its first that is not in the return, or else its first */
    double tank_volume_m3; /* of them all; NaN without any */
    double cold_volume_m3; /* of those that are not in the return; 0 without any */
    bool has_coils;        /* in its chillers */

    const hs_reset_spec *reset;

    double restart_s;      /* from loss of the utility to full chiller capacity; NaN without chillers */
    double hand_time_s;    /* that, or the same for the fans of a loop without chillers; NaN without a tank */
    double hand_volume_m3; /* for that time, by the hand formula */

    hs_input supply;
    hs_input load;
    hs_input other_load;
    hs_input achieved_delta_t;

} hs_loop;

typedef struct {
    const hs_room_spec *spec;
    const hs_air_handler_spec *handlers;
    const hs_rear_door_spec *doors;
    bool simulated; /* otherwise its temperature is fixed */
    size_t loop;
    double load_W; /* at design, without the air handlers' fans */
    double air_J_K;
    double handlers_W_K; /* all of them, wide open */
    size_t unit;
    hs_equipment_range handler_units;
    hs_input temperature;
    hs_input dew_point;
} hs_room;

typedef struct {
    const hs_site_spec *spec;
    const hs_weather *weather;
    double weather_start_s;
    double pressure_Pa;
    hs_input dry_bulb;
    hs_input wet_bulb;
} hs_site;

/* The losses between the power sources and the IT load. */
typedef struct {
    const hs_power_spec *spec;
    double generator_start_s; /* of the slowest board */
    double it_W;              /* at design */
    size_t loss_loop;         /* HS_NONE if the losses go to the room or leave */
    hs_input ups_efficiency;
    hs_input distribution_loss;
    hs_input fixed_load;
} hs_electrical;

/* ---- Controllers ---- */

typedef enum {
    HS_DRIVES_VALVES,
    HS_DRIVES_CDU_PUMPS,
    HS_DRIVES_LOOP_PUMPS,
    HS_DRIVES_FANS,
    HS_DRIVES_CHILLER,
    HS_DRIVES_TANK,
    HS_ACTUATORS
} hs_actuator;

/* One that has a gain. */
typedef struct {
    hs_actuator drives;
    size_t owner; /* the circuit or the loop */
    size_t stage;
    size_t unit; /* of a chiller or a tank */
    const hs_group *group;
    const hs_controller_spec *spec;
    hs_response sensor;
    hs_response load;   /* of the IT power that it feeds forward */
    double stroke_s;    /* of what it drives */
    double smoothing_s; /* the lag with which a change of load reaches its reading */
} hs_controller;

static inline bool hs_holds_temperature(const hs_controller *controller) {
    return controller->drives != HS_DRIVES_CDU_PUMPS && controller->drives != HS_DRIVES_LOOP_PUMPS;
}

/* ---- Jobs, events and rules ---- */

/* Physical nodes, as rising spans that do not touch. */
typedef struct {
    size_t count;
    const hs_span *spans;
} hs_nodes;

/* A member of `jobs`: one job, or the settings that the jobs of a log share. */
typedef struct {
    hs_group *group;
    size_t unit;
    hs_job_plan plan;
    hs_nodes on;
    hs_nodes spares;
    hs_slice rows;
    hs_slice spare_sets;         /* in the Model's `listed_sets` */
    const hs_firmware *firmware; /* of its first pod */
    double gpus;                 /* of `on` */
    double gpus_per_node;        /* only if it is flexible */
    bool flexible;               /* it has spares, or may shrink */
    bool dies_lag;               /* some of its GPUs' do */
    const hs_job_log *log;
    double log_start_s;    /* from the log's first start */
    double busiest_s;      /* likewise, when the log has most GPUs at work */
    double busiest_gpus;   /* how many */
    double busiest_in_run; /* and the most within the run */
    size_t replayed;       /* of the log's jobs */
    const hs_trace *trace;
    double trace_mean_W;       /* of a channel */
    double trace_least_full_W; /* the smallest reading that stands for full power */
    hs_input load;
    hs_input power_cap;
    hs_input power_floor;
} hs_job_design;

/* One job, written in the scenario or read from a log. */
typedef struct {
    const hs_job_design *design;
    const hs_logged_job *logged; /* NULL for one that is written */
    hs_job_plan plan;
    hs_nodes nodes;
    const uint64_t *shares; /* a bit for each GPU that it has of each node in turn; NULL if it has them all */
    hs_slice sets;          /* in the Model's `listed_sets` */
    double gpus;
} hs_job_row;

typedef struct {
    hs_group *group;
    const hs_event_spec *spec;
    hs_target target;
    double value;
    const hs_series *column;
} hs_event;

static inline bool hs_event_is_fault(const hs_event *event) {
    return event->target.kind < HS_AT_JOB && event->spec->verb != HS_DO_RESTORE;
}

typedef enum { HS_SETS_VALUE, HS_ENABLES, HS_RUNS, HS_TAKES_ACTION } hs_drive_kind;

/* An input that is driven from outside the scenario. */
typedef struct {
    const char *name;
    hs_drive_kind kind;
    hs_input slot;    /* its own, after those of the settings */
    hs_input input;   /* the setting's, or HS_NONE */
    hs_target target; /* the site, for a setting that is not of some pods only */
    hs_quantity quantity;
    hs_range allowed;
    double resting; /* its value at first, if nothing drives it; NaN for a setting that is unset */
    double start;   /* the command under which the steady start is found; NaN for none */
} hs_drive;

typedef struct {
    const char *name;
    double start;
} hs_drive_request;

typedef struct {
    size_t count;
    const hs_drive_request *items;
} hs_drive_requests;

static inline bool hs_drive_is_of_some_pods(const hs_drive *drive) {
    return drive->kind == HS_SETS_VALUE && drive->target.kind == HS_AT_POD;
}

/* Refuses a value that is out of range. NaN, which stands for no command, is not. */
hs_status hs_drive_check(const hs_drive *drive, double value, hs_error *error);

typedef struct {
    hs_signal_id signal;
    hs_threshold threshold;
} hs_condition;

typedef struct {
    hs_group *group;
    const hs_drive *drive; /* if not NULL, it decides, and the rule has no group and no conditions */
    const hs_rule_spec *spec;
    size_t condition_count;
    hs_condition conditions[HS_MOST_CONDITIONS];
    hs_owner judged_for; /* each node, rack, pod circuit or loop, or the site */
    size_t first_instance;
    size_t instance_count;
    size_t target_count; /* none for all pods */
    hs_target *targets;
} hs_rule;

/* A name from a pod's map. */
typedef struct {
    const char *name;
    hs_kind kind; /* a CDU, a rack or a node */
    size_t owner;
    size_t at[HS_LEVELS];
} hs_alias;

/* Without a map the arrays are NULL, and so is the name of whatever a map leaves out. */
typedef struct {
    const char **of_node; /* these two by physical index */
    const char **of_rack;
    size_t alias_count;
    hs_alias *aliases; /* in order of name */
} hs_names;

typedef struct hs_model {
    hs_arena arena;
    hs_spec *spec; /* resolved: every automatic value is filled in */
    hs_notes warnings;
    const hs_scenario_spec *scenario;
    const hs_require_spec *require;
    const hs_output_spec *output;
    const hs_solver_spec *solver;
    hs_time duration;
    hs_time inputs_end; /* from then on no event begins, and weather and data files stay as they were */

    hs_site site;
    hs_electrical electrical;
    hs_room room;

    size_t unit_count; /* the plant's, then each circuit's, then the racks */
    hs_equipment *units;
    size_t source_count;
    hs_power_source *sources;

    size_t pod_kind_count;
    hs_pod_kind *pod_kinds;
    size_t physical[HS_OWNERS]; /* how many of each the results hold */
    uint32_t *circuit_of;       /* the class of each physical circuit */
    uint32_t *rack_of;          /* and rack */

    size_t circuit_count;
    hs_circuit *circuits;
    size_t cdu_count;
    hs_cdu *cdus;
    size_t rack_count;
    hs_rack_class *racks;
    size_t node_count;
    hs_node_class *nodes;
    size_t cohort_count; /* or more, in all the rack classes */
    size_t set_count;
    hs_gpu_set *sets;
    size_t batch_count;
    hs_batch *batches;
    hs_gpu_classes gpu_classes;
    hs_names names;

    size_t loop_count; /* plants included, after the loops */
    hs_loop *loops;
    size_t stage_count;
    hs_stage *stages;
    size_t tank_count;
    hs_tank *tanks;
    size_t chiller_count;
    const hs_chiller_spec **chillers;
    hs_input *chiller_recirculation;
    size_t pump_count;
    size_t tank_cell_count;
    size_t controller_count; /* the plant's, then each circuit's */
    hs_controller *controllers;

    size_t job_count;
    hs_job_design *jobs;
    size_t row_count;
    hs_job_row *rows;
    uint32_t *arrivals;    /* the rows, in order of start */
    uint32_t *listed_sets; /* of each row, and of each design's spares */
    uint32_t *claimants;   /* for each set, the rows that are to run on it, in order of start */
    size_t event_count;
    hs_event *events;
    size_t outage_count; /* trips from before the start */
    hs_event *outages;
    size_t rule_count;
    hs_rule *rules;
    size_t rule_instance_count;

    size_t input_count;
    hs_setting *inputs;
    size_t drive_count;
    hs_drive *drives;
    size_t file_count;
    const hs_data_file **files;
} hs_model;

/* `spec` is copied, and stays as it is. */
hs_status hs_model_compile(const hs_spec *spec, const hs_file_source *files, hs_model **model,
                           hs_error *error);
hs_status hs_model_compile_driven(const hs_spec *spec, const hs_file_source *files,
                                  const hs_drive_requests *drives, hs_model **model, hs_error *error);
void hs_model_free(hs_model *model);

static inline size_t hs_circuit_pod(const hs_circuit *circuit) {
    return circuit->member / circuit->kind->circuits;
}

/* The index that targets give to the circuit's CDU `local`. */
static inline size_t hs_circuit_cdu(const hs_circuit *circuit, size_t local) {
    return circuit->member % circuit->kind->circuits * circuit->kind->cdu_count + local;
}

/* The circuit of a GPU class. */
static inline size_t hs_gpu_class_circuit(const hs_model *model, size_t gpu_class) {
    return model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack].circuit;
}

/* How many physical GPUs it stands for. */
static inline double hs_gpu_class_gpus(const hs_model *model, size_t gpu_class) {
    const hs_rack_class *rack = &model->racks[model->batches[model->gpu_classes.batch[gpu_class]].rack];
    return model->circuits[rack->circuit].count * rack->count * model->gpu_classes.members[gpu_class];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `set` is declared here, as a pointer to each index in turn */
#define HS_EACH_SET(set, model, listed)                                                                      \
    for (const uint32_t *set = (model)->listed_sets + (listed).first;                                        \
         set < (model)->listed_sets + (listed).first + (listed).count; set++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The reading of a job's trace that stands for full power in a rack of this kind. */
double hs_trace_full_W(const hs_job_spec *job, const hs_pod_kind *pod, const hs_rack_kind *rack);

/* The flow that the maker's table asks for; NaN without one. */
double hs_rack_table_flow_m3_s(const hs_rack_spec *rack, double supply_C);

/* Whether the rule is judged for single nodes. */
static inline bool hs_rule_picks_nodes(const hs_rule *rule) {
    return rule->judged_for >= HS_OF_NODE;
}

/* A setting that follows a file from time zero starts at the file's first value. */
double hs_input_starting_value(const hs_model *model, hs_input input);

bool hs_rule_protects(const hs_model *model, const hs_rule *rule, const hs_circuit *circuit);

#endif
