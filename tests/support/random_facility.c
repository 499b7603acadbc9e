#include "support/random_facility.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "support/draft.h"

#define DATA HS_SOURCE_DIR "/tests/engine/data/"
#define DELAY "'<0|<1..30>|<0.1~90>> s'"
#define SHARE "<0|1|<0~1>|<0~1>>"

/* Some of these gains hunt. */
#define PI_OF(gain) " gain = '" gain "';<? integral_time = '<2~300> s';><? scan = '<1..5> s';>"
#define OF_TEMPERATURE PI_OF("<0.5~40> %%/K") "<? dead_band = '<0~1> K';>"
#define CONTROLLER "<?<||" OF_TEMPERATURE "<? feed_forward = <0~1>;>>>"

/* What can be done to each kind of equipment. */
#define TRIP "'trip'"
#define JAM "'fail-transfer'"
#define BLOCK "'block'<|; loss_factor = <0.3~10000>>"
#define FOUL "'foul'; factor = <0.5~50>"
#define STICK "'stick'<|; opening = " SHARE ">"
#define LEAK "'leak'; rate = '<0.01~100> L/min'"
#define OF_PUMPS "<" TRIP "|" TRIP "|'fail-start'|'wear'; factor = <0.01~1.3>|" JAM ">"
#define OF_SENSORS "<'silence'|'lag'; lag = " DELAY "|'drift'; offset = '<-15~15> K'<|; over = " DELAY ">>"
#define SET(value) "'set'; value = '" value "'<|; over = " DELAY ">"
#define SET_SHARE "<" SET(SHARE) "|" SET("<0.5~1>") "|'follow'; file = '" DATA "share.csv'>"

enum { MOST_AIMS = 250, HOUR_S = 3600 };

typedef enum { EQUIPMENT, SETTING, MOMENTARY } aim_kind;

/* Patterns for an event's target, and for its verb with the keys that go with it. */
typedef struct {
    aim_kind kind;
    const char *verbs;
    char target[160];
} aim;

typedef struct {
    draft out;
    int duration_s;
    bool has_weather;
    bool has_boards;
    bool has_plant;
    bool has_room;
    bool flow_is_given; /* for the racks of the pod in hand */
    int loops;
    int pod_kinds;
    int pods[2];
    int racks[2]; /* with GPUs */
    int nodes[2];
    int aim_count;
    aim aims[MOST_AIMS];
} facility;

/* The target is the owner's path, and then the rest. */
HS_PRINTF(5)
static void offer(facility *site, aim_kind kind, const char *verbs, const char *owner, const char *rest,
                  ...) {
    aim *added = &site->aims[site->aim_count++];
    *added = (aim){.kind = kind, .verbs = verbs};
    hs_text target = hs_text_in(added->target, sizeof added->target);
    hs_text_add(&target, "%s", owner);
    va_list arguments;
    va_start(arguments, rest);
    hs_text_add_list(&target, rest, arguments);
    va_end(arguments);
}

typedef struct {
    char text[128];
} phrase;

HS_PRINTF(1) static phrase phrase_of(const char *format, ...) {
    phrase made;
    hs_text text = hs_text_in(made.text, sizeof made.text);
    va_list arguments;
    va_start(arguments, format);
    hs_text_add_list(&text, format, arguments);
    va_end(arguments);
    return made;
}

/* All of so many, one of them, or the first few. */
static phrase some_of(int count) {
    return phrase_of("<|[<0..%d>]|[<0..%d>]|[0-<0..%d>]>", count - 1, count - 1, count - 1);
}

/* Where a group's units get their power. The IT load has no choice of feed. */
static void write_wiring(facility *site, bool has_feed) {
    if (has_feed) {
        draft_add(&site->out, "<? feed = '<ups|generator|utility>';><? load_step = <1..3>;>");
    }
    if (site->has_boards && draft_chance(&site->out, 0.8)) {
        draft_add(&site->out,
                  "< board = '<A|B|M>';| board = ('A', 'B', 'M');| board = ('B', 'A');| board = '<A|M>'; "
                  "backup = 'B';|"
                  " board = ('A', 'B'); backup = ('B', 'A');| board = ('A', 'B', 'B'); backup = 'M';>"
                  "<| transfer = " DELAY ";>");
    }
}

static void write_boards(facility *site) {
#define UPS "<? ups_runtime = " DELAY ";><? ups_rating = '<1~100> kW';><? ups_recharge = '<10~1000> s';>"
#define GENERATOR                                                                                            \
    "<? generator_start = " DELAY ";><? generator_failure = " SHARE ";><? load_step_time = " DELAY ";>"      \
    "<? transfer_back = " DELAY ";><? transfer_gap = " DELAY ";>"
    draft_add(&site->out, "power = {" UPS GENERATOR);
    if (site->has_boards) {
        draft_add(&site->out, "\n boards = { A = {" UPS GENERATOR " }; B = {" UPS GENERATOR " };");
        draft_add(&site->out, " M = { fed_from = '<A|B>';" UPS " }; };\n");
        for (int i = 0; i < 4; i++) {
            offer(site, EQUIPMENT, TRIP, "power.boards.<A|B|M>", "<||.utility|.generator|.ups>");
        }
        offer(site, MOMENTARY, "'sag'; for = '<0.01~5> s'", "power.boards.<A|B>", ".utility");
    }
    offer(site, EQUIPMENT, "'fail-start'", "generator", "%s", "");
}

static void write_site(facility *site) {
    draft *out = &site->out;
    draft_add(out, "duration = %d; seed = <0..999>;\n", site->duration_s);
    if (site->has_weather) {
        draft_add(out, "site = { weather = '<hot-dry-day|hot-dry-day|miami|sand-point>';"
                       " start = '<first|hottest|coldest|most-humid>'; };\n");
    } else {
        draft_add(out, "site = { dry_bulb = '<<-15~20>|<20~42>> C';<? altitude = '<0..3000> m';> };\n");
        offer(site, SETTING, SET("<-20~50> C"), "site", ".<dry_bulb|wet_bulb>");
    }
    write_boards(site);
    draft_add(out,
              "<? ups_efficiency = <0.9~1>;><? ups_no_load_loss = <0~0.02>;><? ups_redundancy = 2;>"
              "<? distribution_loss = <0~0.05>;><? fixed_load = '<0~5> kW';>%s };\n",
              site->loops > 0 ? "<? loss_loop = 'l0';>" : "");
    draft_add(out, "solver = {%s<? tolerance = '<0.05~2> K';><?<| initial_temperature = '<5~60> C';>> };\n",
              site->duration_s >= HOUR_S ? " average_swings = true; max_step = '<1~60> min';"
                                         : "<? max_step = '<0.5~600> s';><?<| average_swings = true;>>");
    draft_add(out, "coolants = { oil = { table = (('10 C', '850 kg/m3', '2000 J/kgK', '20 mPa s'),"
                   " ('80 C', '810 kg/m3', '2250 J/kgK', '3 mPa s')); }; };\n");
    for (int i = 0; i < 3; i++) {
        offer(site, EQUIPMENT, TRIP, "utility", "%s", "");
    }
    offer(site, EQUIPMENT, TRIP, "<generator|ups>", "%s", "");
    offer(site, MOMENTARY, "'sag'; for = '<0.01~5> s'", "utility", "%s", "");
    offer(site, SETTING, SET("<0.5~1>"), "power", ".ups_efficiency");
    offer(site, SETTING, SET("<5~35> C"), "room", ".<temperature|dew_point>");
}

/* Returns how many there are. */
static int write_pumps(facility *site, const char *control) {
    const int duty = draft_whole(&site->out, 1, 2);
    const int standby = draft_whole(&site->out, 0, 1);
    draft_add(&site->out,
              "\n    pump = { %s duty = %d; standby = %d;<? speed = <0.4~1>;><? min_speed = <0~0.6>;>"
              "<? flow_share = <<0.5~1.3>|<0.5~1.3>|<0~2>>;><? changeover = " DELAY ";><? ramp = " DELAY ";>"
              "<? coast_down = " DELAY ";><? start_failure = " SHARE ";><? efficiency = <0.3~1>;>"
              "<?<|||" PI_OF("<0.02~1>") ">><? fixed_loss = <0~0.4>;><? check_valve = false;>"
                                         "<?<| rated_head = '<100~600> kPa';| curve = (('0 L/min', '500 "
                                         "kPa'), ('<10~40> L/min', '440 kPa'),"
                                         " ('<60~200> L/min', '100 kPa'));>>",
              control, duty, standby);
    write_wiring(site, true);
    draft_add(&site->out, " };");
    return duty + standby;
}

static void write_cdus(facility *site, const char *pods, const char *kind, int racks, bool to_air) {
    draft *out = &site->out;
    const bool mixed = draft_chance(out, 0.2);
    const char *usual_rating = to_air ? "" : "<? rating = { approach = '<3~12> K'; };>";
    /* A narrower approach can be impossible with a generous flow through the racks. */
    const char *rating = site->flow_is_given ? " rating = { approach = '<18~22> K'; };" : usual_rating;
    const int count = draft_whole(out, 1, 3);
    const bool in_rack = draft_chance(out, 0.2);
    const phrase shared =
        phrase_of("%s%s", in_rack ? " placement = 'in-rack';" : "", to_air ? " rejects_to = 'air';" : "");
    draft_add(out,
              "\n   cdu = ({ count = %d;<? redundant = <0..%d>;>%s<? supply = '<22~42> C';>"
              "<? dew_point_margin = '<-5~5> K';><? film_exponent = " SHARE ";>%s"
              "<? filter = { drop = '<1~60> kPa';<? loading = <1~5>;> };>"
              " valve = {<? stroke = " DELAY ";><?<| opening = <0.3~1>;>>" CONTROLLER
              "<?<|| characteristic = '<linear|equal-percentage|quick-opening>'; authority = <0.1~1>;>>",
              count, count - 1, shared.text, rating);
    write_wiring(site, true);
    draft_add(out, " };");
    const int pumps = write_pumps(
        site, "<control = '<flow|pressure|speed>';|control = '<flow|pressure|speed>';|"
              "control = 'delta-t';<? delta_t = '<4~20> K';>|"
              "control = 'workload'; workload = {<? power_weight = " SHARE ";><? weight_by_power = true;>"
              "<? precool = " DELAY
              ";><? slew = '<0.005~1> /s';><? dead_band = <0~0.1>;><? period = '<0.5~20> s';> };>");
    if (mixed) {
        draft_add(out,
                  " },\n    {%s%s pump = { duty = 2; standby = 1;<? check_valve = false;><? rated_head = "
                  "'<100~400> kPa';>",
                  shared.text, rating);
        write_wiring(site, true);
        draft_add(out, " };<? valve = { stroke = " DELAY "; };><? filter = { drop = '<1~60> kPa'; };>");
    }
    draft_add(out, " });");
    const phrase cdus = some_of((in_rack ? racks : 1) * (count + mixed));
    offer(site, EQUIPMENT, "<" TRIP "|" FOUL "|" LEAK ">", pods, ".cdu%s", cdus.text);
    offer(site, EQUIPMENT, TRIP, pods, ".cdu%s.power", cdus.text);
    offer(site, EQUIPMENT, "<" STICK "|" STICK "|" JAM ">", pods, ".cdu%s.valve", cdus.text);
    offer(site, EQUIPMENT, OF_PUMPS, pods, ".cdu%s.pump%s", cdus.text, some_of(pumps).text);
    offer(site, EQUIPMENT, OF_PUMPS, pods, ".cdu.pump");
    offer(site, SETTING, SET_SHARE, kind, ".cdu[0].<valve.opening|pump.speed|pump.flow_share>");
    offer(site, SETTING, SET("<10~50> C"), kind, ".cdu[0].supply");
    offer(site, SETTING, SET("<1~1000>"), kind, ".cdu[0].filter.loading");
}

/* Returns how many there are, with or without GPUs. */
static int write_racks(facility *site, int index, const char *pods, const char *kind, bool to_air) {
    draft *out = &site->out;
    const int racks = site->racks[index] = draft_whole(out, 1, 3);
    const int nodes = site->nodes[index] = draft_whole(out, 1, 3);
    const int gpus = 1 << draft_whole(out, 0, 2);
    const int plates = nodes * gpus;
    const phrase flow =
        phrase_of("< flow = '<%d..%d> L/min';| flow_table = (('20 C', '%d L/min'), ('45 C', '%d L/min'));>",
                  plates, 3 * plates, plates, 4 * plates);
    site->flow_is_given = draft_chance(out, 0.15) && !to_air;
    const bool with_switches = draft_chance(out, 0.2);
    draft_add(out,
              "\n   rack = ({ count = %d; nodes = %d; gpus_per_node = %d;<? plates_in_series = %d;>%s"
              "<? non_gpu_load = <0~1.5>;><? pressure_drop = '<20~300> kPa';><? loss_exponent = <1|<1~2>>;>"
              "%s"
              "<? rated_temperature = '<20~50> C';><? manifold_loss = <0~0.8>;><? loss_spread = <0~0.9>;><? "
              "supply_limit = '<30~45> C';>"
              "<? return_limit = '<40~65> C';>",
              racks, nodes, gpus, gpus > 1 ? 2 : 1,
              site->has_room ? " capture = <0.6~0.95>;" : "<? capture = <0.6~1>;>",
              site->flow_is_given ? flow.text : "");
    write_wiring(site, false);
    draft_add(
        out, " }%s);",
        with_switches
            ? ",\n    { <gpus_per_node = 0; power = '<0.5~5> kW';|powered = false;><? capture = <0.3~1>;> }"
            : "");
    draft_add(
        out,
        "\n   gpu = {<? power = '<300~1400> W';><? load = <0~1.3>;><? idle_power = <0~0.4>;>"
        "<? resistance = '<0|<0.003~0.03>> K/W';><? heat_capacity = '<2~200> J/K';><?<| protection = false;>>"
        "<?< throttle = '<60~95> C';| throttle = '70 C'; slowdown = '<71~80> C'; shutdown = '<81~110> C';"
        " recover = '<30~69> C';| preset = '<h100|gb200>';>><? reboot = " DELAY ";><? min_power = " SHARE
        ";><?< clock_exponent = <1~4>;| clock_curve = ((<0.1~0.4>, <0.05~0.5>), (<0.5~0.9>, <0.5~1>));>>"
        "<? leakage = '<0~1> %%/K';><? leakage_from = '<40~80> C';><?<| scatter = <0~0.2>;>> };"
        "\n   plate = {<? heat_capacity = '<50~3000> J/K';><?<| scatter = <0~0.2>;>> };"
        "\n   sensor = {<? lag = " DELAY
        ";><? dead_time = '<0..10> s';><? noise = '<0~1> K';><? flow_noise = <0~0.1>;> };");
    const phrase rack = some_of(racks);
    const phrase node = some_of(nodes);
    offer(site, EQUIPMENT, "<" TRIP "|" BLOCK "|" FOUL "|" JAM ">", pods, ".rack%s",
          some_of(racks + with_switches).text);
    offer(site, EQUIPMENT, "<" TRIP "|" BLOCK "|" FOUL ">", pods, ".rack%s.node%s", rack.text, node.text);
    offer(site, EQUIPMENT, "<" TRIP "|" FOUL ">", pods, ".rack%s.node%s.gpu%s", rack.text, node.text,
          some_of(gpus).text);
    offer(site, SETTING, SET_SHARE, kind, ".<gpu.load|rack[0].non_gpu_load>");
    offer(site, SETTING, SET("<100~2500> W"), kind, ".gpu.power");
    return racks + with_switches;
}

static void write_pod(facility *site, int index) {
    draft *out = &site->out;
    site->pods[index] = draft_whole(out, 1, 3);
    const phrase kind = phrase_of("pods.p%d", index);
    const phrase pods = phrase_of("%s%s", kind.text, some_of(site->pods[index]).text);
    const bool to_air = draft_chance(out, 0.12);
    draft_add(
        out,
        " p%d = { count = %d;<? coolant = '<water|pg25|eg30|pg40-mass|oil>';><? volume = '<0.5~300> L';>"
        "<? mixed_share = <0.01|1|<0.01~1>>;><? piping_drop = '<0~100> kPa';><? reservoir = "
        "'<0|<0.1~10>> L';>",
        index, site->pods[index]);
    if (site->loops > 0) {
        draft_add(out, "<? air_loop = 'l<0..%d>';>", site->loops - 1);
    }
    if (!to_air && site->loops > 0 && draft_chance(out, 0.85)) {
        draft_add(out, " loop = 'l<0..%d>';<?< distance = '<1~300> m';| branch_volume = '<1~500> L';>>",
                  site->loops - 1);
    } else if (!to_air) {
        draft_add(
            out,
            " facility = {<? supply = '<8~32> C';><? flow = '<100~400> L/min';><? coolant = 'pg25';> };");
        offer(site, SETTING, SET("<5~60> C"), kind.text, ".facility.supply");
        offer(site, SETTING, SET("<0|<1~100>> L/min"), kind.text, ".facility.flow");
    }
    write_cdus(site, pods.text, kind.text, write_racks(site, index, pods.text, kind.text, to_air), to_air);
    draft_add(out, " };\n");
    offer(site, EQUIPMENT, LEAK, pods.text, "%s", "");
    offer(site, EQUIPMENT, "<" TRIP "|" BLOCK ">", pods.text, ".facility");
    offer(site, EQUIPMENT, OF_SENSORS, pods.text, ".sensor");
}

static void write_coolers(facility *site, const char *loop, const char *key, const char *own_keys) {
    const int count = draft_whole(&site->out, 1, 3);
    draft_add(
        &site->out,
        "\n    %s = { count = %d;%s<? approach = '<2~14> K';><? fan_power = '<0~2> kW';><? min_speed = " SHARE
        ";>"
        "<? still_air = <0~0.3>;><? fouling = <0~1>;><? recirculation = '<0~5> K';><? restart = " DELAY ";>"
        "<? cycles = <1.5~10>;><? rated_altitude = '<0..2000> m';><? max_speed = <0.5~1>;>" CONTROLLER,
        key, count, own_keys);
    write_wiring(site, true);
    draft_add(&site->out, " };");
    offer(site, EQUIPMENT, "<" TRIP "|" TRIP "|" JAM ">", loop, ".%s%s", key, some_of(count).text);
    offer(site, SETTING, SET("<0~20>"), loop, ".%s.fouling", key);
}

/* What loops and plants have in common. */
static void write_circuit(facility *site, const char *loop, int supply_C, double chance_of_coolers) {
    draft *out = &site->out;
    draft_add(
        out,
        " supply = '%d C';<? limit = '<%d..%d> C';><? delta_t = '<3~12> K';><? coolant = '<pg25|eg30>';>"
        "<? volume = '<<0.1~10>|<10~5000>|<10~5000>> L';><? mixed_share = <0.01|1|<0.01~1>>;>"
        "<? other_load = '<0~5> kW';>"
        "<? reset = { by = '<valves|wet-bulb>'; highest = '<%d..%d> C';<? opening = <0.3~1>;><? time = "
        "'<1~600> s';> };>",
        supply_C, supply_C, supply_C + 12, supply_C, supply_C + 12);
    const int pumps = write_pumps(site, "control = '<flow|pressure|speed>';<? head = '<50~400> kPa';>"
                                        "<? held_pressure = " SHARE ";><? min_flow = <0.01~1>;>");
    if (draft_chance(out, 0.15)) {
        draft_add(
            out,
            "\n    export = { demand = '<0.5~50> kW';<? temperature = '<5~40> C';><? effectiveness = " SHARE
            ";> };");
        offer(site, SETTING, SET("<0~50> kW"), loop, ".export.demand");
    }
    if (draft_chance(out, chance_of_coolers)) {
        write_coolers(site, loop, "dry_cooler", "<? adiabatic = <0~0.98>;><? adiabatic_above = '<0~35> C';>");
    }
    if (draft_chance(out, chance_of_coolers)) {
        write_coolers(site, loop, "tower", "<? exchanger_approach = '<0~4> K';>");
    }
    offer(site, EQUIPMENT, OF_PUMPS, loop, ".pump%s", some_of(pumps).text);
    offer(site, EQUIPMENT, OF_PUMPS, loop, ".pump");
    offer(site, SETTING, SET_SHARE, loop, ".pump.<speed|flow_share>");
    offer(site, SETTING, SET("<5~40> C"), loop, ".supply");
    offer(site, SETTING, SET("<0~40> kW"), loop, ".other_load");
}

static void write_chiller_group(facility *site, int count, bool may_use_water) {
    draft *out = &site->out;
    draft_add(out,
              "{ count = %d;<? capacity = '<3~60> kW';><? cop = <<2~8>|'<0.5~1.5> kW/ton'|'<8~20> EER'>;>"
              "<? min_lift = '<5~25> K';>"
              "<? no_load_power = <0~0.4>;><? derating = '<0~4> %%/K';><? recirculation = '<0~8> K';>"
              "<? min_part_load = <0.01~1>;><? min_unloading = <0~0.5>;><? max_part_load = <0.8~1.2>;>"
              " restart = " DELAY "; ramp = " DELAY ";<? rapid_restart = " DELAY ";>"
              "<? rapid_within = " DELAY ";><? stagger = " DELAY ";><? restart_failure = " SHARE ";>"
              "<? restart_attempts = <1..4>;><? min_run = " DELAY ";><? min_off = " DELAY ";>"
              "<? start_to_start = " DELAY ";><? min_flow = <0~0.7>;><? low_flow_delay = " DELAY ";>"
              "<? condenser_limit = '<30~55> C';><? primary_head = '<0~200> kPa';>"
              "<? start_delay = " DELAY ";><? max_flow = <0.5~3>;><? restart_limit = '<20~50> C';>",
              count);
    draft_add(out, "<?<| capacity_curve = (0.9, 0.03, 0.0, 0.0, -0.0001, 0.0); power_curve = (0.5, -0.01, "
                   "0.0, 0.005, 0.0003, 0.0);"
                   " part_load_curve = (0.2, 0.3, 0.5); curve_supply_range = ('4 C', '20 C');"
                   " curve_condenser_range = ('10 C', '45 C');|"
                   " capacity_table = (('7 C', '25 C', '<20~30> kW'), ('7 C', '40 C', '<10~20> kW'),"
                   " ('20 C', '25 C', '<30~40> kW'), ('20 C', '40 C', '<20~30> kW'));>>");
    if (may_use_water && draft_chance(out, 0.6)) {
        draft_add(out, " condenser = 'water';");
    } else if (draft_chance(out, 0.3)) {
        draft_add(out, " free_cooling = {<? approach = '<4~14> K';><? design_load = '<3~60> kW';>"
                       "<? fan_power = '<0~2> kW';><? fouling = <0~1>;><? recirculation = '<0~5> K';> };");
    }
    draft_add(&site->out, CONTROLLER);
    write_wiring(site, true);
    draft_add(out, " }");
}

static void write_chillers(facility *site, const char *loop, bool may_use_water) {
    draft *out = &site->out;
    int chillers = 0;
    draft_add(out, "\n    chiller = (");
    for (int left = draft_whole(out, 1, 2); left > 0; left--) {
        const int count = draft_whole(out, 1, 2);
        chillers += count;
        write_chiller_group(site, count, may_use_water);
        draft_add(out, "%s", left > 1 ? ",\n     " : ");");
    }
    draft_add(out, "\n    staging = {<? up = <0.5~1.2>;><? up_delay = " DELAY ";><? down_delay = " DELAY ";>"
                   "<? start_offset = '<0.01~3> K';><? rotate = false;><? after_outage = 'all';> };");
    offer(site, EQUIPMENT, "<" TRIP "|" TRIP "|'fail-start'|" JAM ">", loop, ".chiller%s",
          some_of(chillers).text);
    offer(site, EQUIPMENT, TRIP, loop, ".chiller");
}

static void write_tanks(facility *site, const char *loop, int supply_C, bool has_chillers) {
    draft *out = &site->out;
    int tanks = 0; /* at the least */
    draft_add(out, "\n    tank = (");
    for (int left = draft_chance(out, 0.6) ? 1 : draft_whole(out, 2, 3); left > 0; left--) {
        const int count = draft_chance(out, 0.6) ? 1 : draft_whole(out, 2, 3);
        if (has_chillers && draft_chance(out, 0.2)) {
            draft_add(out, "{ placement = 'chiller';");
            tanks++;
        } else {
            draft_add(
                out, "{ count = %d; <placement = '<series|return>';|<? charge_temperature = '<%d..%d> C';>|>",
                count, supply_C - 6, supply_C);
            tanks += count;
        }
        draft_add(out, "<?<||" OF_TEMPERATURE ">>");
        draft_add(out, "<?< volume = '<0|<1~5000>|<50~5000>|<50~5000>> L';| capacity = '<0.1~10> ton-h';>>"
                       "<? height = '<0.3~10> m';><?< efficiency = <1|<0.2~1>>;| mixed = true;>>"
                       "<? valve_time = " DELAY ";><? trickle = <0~0.2>;><? recharge_flow = " SHARE ";>"
                       "<?< charge = " SHARE ";| profile = ('<5~45> C', '<5~45> C', '<5~45> C');>>"
                       "<? wall_loss = '<1~1000> W/K';> cells = <20|<20..100>>;");
        write_wiring(site, true);
        draft_add(out, " }%s", left > 1 ? ",\n     " : ");");
    }
    offer(site, EQUIPMENT, "<" TRIP "|" STICK "|" STICK "|" JAM ">", loop, ".tank%s", some_of(tanks).text);
}

static void write_chillers_and_tanks(facility *site, const char *loop, int supply_C, bool is_plant) {
    const bool has_chillers = draft_chance(&site->out, is_plant ? 0.3 : 0.75);
    if (has_chillers) {
        write_chillers(site, loop, site->has_plant && !is_plant);
    }
    if (draft_chance(&site->out, is_plant ? 0.2 : 0.6)) {
        write_tanks(site, loop, supply_C, has_chillers);
    }
}

static void write_loop(facility *site, int index) {
    draft *out = &site->out;
    const phrase loop = phrase_of("loops.l%d", index);
    const int supply_C = draft_whole(out, 7, index == 0 && site->has_room ? 20 : 34);
    draft_add(
        out,
        " l%d = { <load = '<1~40> kW';|load = '<1~5> kW';|design_load = '<200~300> kW';|load = '<10~40> kW'; "
        "flow = '<150~400> L/min';><? achieved_delta_t "
        "= '<3~12> K';>%s",
        index,
        site->has_plant
            ? " plant = 'shared';<| economiser = {<? approach = '<0.5~4> K';><? margin = '<0|<0~3>> K';> };>"
            : "");
    draft_add(out, "<? pumping = 'primary-secondary';>");
    write_wiring(site, false);
    write_circuit(site, loop.text, supply_C, 0.35);
    write_chillers_and_tanks(site, loop.text, supply_C, false);
    draft_add(out, " };\n");
    offer(site, SETTING, SET("<0~60> kW"), loop.text, ".load");
    offer(site, SETTING, SET("<2~20> K"), loop.text, ".achieved_delta_t");
}

static void write_room(facility *site) {
    draft *out = &site->out;
    draft_add(out,
              "room = {<? temperature = '<21~32> C';><? dew_point = '<0~24> C';><? limit = '<28~40> C';>");
    if (site->has_room) {
        draft_add(out, " loop = 'l0';<? air_rise = '<5~17> K';><? volume = '<5~1000> m3';><? mass = "
                       "'<0|<10~5000>> kJ/K';>"
                       "<? mass_time = '<5~1000> s';>");
        const bool has_handlers = draft_chance(out, 0.7);
        if (has_handlers) {
            draft_add(out,
                      "\n air_handler = { count = 2;<? capacity = '<0.5~20> kW';><? fan_power = '<0~500> W';>"
                      "<? restart = " DELAY ";>");
            write_wiring(site, true);
            draft_add(out, " };");
            offer(site, EQUIPMENT, "<" TRIP "|" TRIP "|" JAM ">", "room", ".air_handler%s", some_of(2).text);
        }
        if (!has_handlers || draft_chance(out, 0.4)) {
            draft_add(out, " rear_door = {<?< share = <1|<0.1~1>>;| conductance = '<20~2000> W/K';>> };");
        }
    }
    draft_add(out, " };\n");
}

static void write_job(facility *site, int index) {
    draft *out = &site->out;
    const int kind = draft_whole(out, 0, site->pod_kinds - 1);
    const bool flexible = draft_chance(out, 0.25);
    draft_add(out, " j%d = { on = 'pods.p%d%s.rack[<0-|><0..%d>].node%s';", index, kind,
              flexible ? "[0]" : some_of(site->pods[kind]).text, site->racks[kind] - 1,
              some_of(site->nodes[kind]).text);
    draft_add(out, "%s", flexible ? "<? shrink_by = <1..2>;><? regrow = false;>" : "<? kind = 'inference';>");
    if (flexible && site->pods[kind] > 1) {
        draft_add(out, " spares = 'pods.p%d[1].rack[0].node%s';<? replace_time = " DELAY ";>", kind,
                  some_of(site->nodes[kind]).text);
    }
    draft_add(
        out,
        "<? start = " DELAY ";>"
        "<?< length = '<5~400> s';| length = '<5~400> s';| log = '" DATA
        "jobs.swf';<? log_start = '<0..200> s';>>> step = '<2|<0.5~40>> s';<? compute_fraction = "
        "<1|<0.1~1>>;><? comm_power "
        "= " SHARE ";>"
        "<? jitter = <0~0.3>;><? load = <0.3~1.3>;><? power_cap = <0.05~1.2>;><? power_floor = " SHARE ";>"
        "<? checkpoint_every = '<5~200> s';><? checkpoint_time = " DELAY ";><? checkpoint_power = " SHARE ";>"
        "<? crash_every = '<20~1000> s';><? price = 2;>"
        "< restart = " DELAY ";| restart = '<20..60> s'; restart_ramp = '<0..20> s';>"
        "<?< evaluation_every = '<5~200> s'; evaluation_time = " DELAY ";| trace = '" DATA "trace.csv';"
        " trace_per = '<gpu|node|rack|pod|mean>'; trace_full_power = '700 W';<? trace_loop = false;>"
        "<? trace_shift = " DELAY ";>>> };\n");
    const phrase job = phrase_of("jobs.j%d", index);
    offer(site, MOMENTARY, "'<crash|checkpoint>'", job.text, "%s", "");
    offer(site, SETTING, SET("<0.05~1>"), job.text, ".<load|power_cap|power_floor>");
}

static void write_condition(facility *site) {
    draft_add(
        &site->out, "%s",
        site->loops > 0 && draft_chance(&site->out, 0.4)
            ? "signal = <'loop_supply_temperature'; above = '<15.01~40> C';|'loop_tank_charge'; below = "
              "<0.2~0.99>;|"
              "'loop_chillers_running'; below = 0.5;|'loop_spare_capacity'; below = <0.01~0.5>;>"
            : "signal = <'pod_flow_share'; below = <0.2~0.9>;<? hysteresis = 0.05;>|'pod_leak'; above = 0.5;|"
              "'pod_supply_excess'; above = '<0.5~8> K';|'pod_sensor_silent'; above = 0.5;|"
              "'pod_gpu_temperature_max'; above = '<55~90> C';<? hysteresis = '<0~10> K';>|"
              "'gpu_excess'; above = '<1~20> K';|'rack_gpu_temperature_max'; above = '<55~90> C';|"
              "'ups_charge'; below = <0.5~0.99>;>");
}

static void write_policy(facility *site) {
    draft *out = &site->out;
    draft_add(out,
              "policies = { guard = {<? on = 'pods.p0%s';><? poll = '<1~30> s';><? latency = " DELAY ";>",
              some_of(site->pods[0]).text);
    if (draft_chance(out, 0.2)) {
        draft_add(out, " preset = '%s'; }; };\n",
                  site->loops > 0 ? "<cdu-watcher|plant-derating>" : "cdu-watcher");
        return;
    }
    draft_add(out, " rule = (");
    for (int left = draft_whole(out, 1, 3); left > 0; left--) {
        draft_add(out,
                  "\n { action = <'cap-power'; power_cap = <0.05~1>|('checkpoint', 'drain')|"
                  "'<alarm|checkpoint|drain|pause-admission|hold-new-jobs|cut-power|swap>'>;<? hold = " DELAY
                  ";><? for = " DELAY ";> ");
        write_condition(site);
        if (draft_chance(out, 0.2)) {
            draft_add(out, " and = { ");
            write_condition(site);
            draft_add(out, " };");
        }
        draft_add(out, " }%s", left > 1 ? "," : "); }; };\n");
    }
}

/* Times come from a coarse grid more often than not, so that beginnings and ends meet. */
static void write_event(facility *site, const aim *at, bool restores) {
    const int grid_s = site->duration_s / 6;
    draft_add(&site->out, " { at = '<0|%d|%d|%d|<0.001~%d>> s'; target = '%s'; do = %s;", grid_s, 2 * grid_s,
              3 * grid_s, site->duration_s, at->target, restores ? "'restore'" : at->verbs);
    if (!restores && at->kind != MOMENTARY) {
        draft_add(&site->out, "<| for = '<%d|%d|<0.001~%d>> s';>", grid_s, 2 * grid_s, grid_s);
    }
    draft_add(&site->out, "<?<| every = '%d s';>> }", 2 * grid_s);
}

static void write_events(facility *site) {
    draft *out = &site->out;
    const aim *at = NULL;
    draft_add(out, "events = (\n");
    for (int left = draft_whole(out, 1, 8); left > 0; left--) {
        const bool again = at != NULL && draft_chance(out, 0.3);
        at = again ? at : &site->aims[draft_whole(out, 0, site->aim_count - 1)];
        write_event(site, at, again && at->kind == EQUIPMENT && draft_chance(out, 0.6));
        draft_add(out, "%s\n", left > 1 ? "," : ");");
    }
}

static bool can_be_tripped(const aim *at) {
    return at->kind == EQUIPMENT && strstr(at->verbs, TRIP) != NULL;
}

static void write_maintenance(facility *site) {
    const aim *at = NULL;
    while (at == NULL || !can_be_tripped(at)) {
        at = &site->aims[draft_whole(&site->out, 0, site->aim_count - 1)];
    }
    draft_add(&site->out, "out_of_service = ('%s');\n", at->target);
}

static void write_each(facility *site, const char *key, int count, void (*write)(facility *site, int index)) {
    for (int i = 0; i < count; i++) {
        draft_add(&site->out, "%s%s", i == 0 ? key : "", i == 0 ? " = {\n" : "");
        write(site, i);
    }
    draft_add(&site->out, "%s", count > 0 ? "};\n" : "");
}

char *random_facility(uint64_t seed) {
    facility site = {.out = {.key = hs_key(seed, 'f')}};
    draft *out = &site.out;
    out->richness = 0.1 * draft_whole(out, 1, 5);
    site.duration_s = draft_chance(out, 0.03) ? HOUR_S * draft_whole(out, 1, 3) : 60 * draft_whole(out, 1, 8);
    site.has_weather = draft_chance(out, 0.05);
    site.has_boards = draft_chance(out, 0.4);
    site.loops = draft_whole(out, 0, 2);
    site.pod_kinds = draft_whole(out, site.loops == 0, 2);
    site.has_plant = site.loops > 0 && draft_chance(out, 0.3);
    site.has_room = site.loops > 0 && site.pod_kinds > 0 && draft_chance(out, 0.4);
    write_site(&site);
    write_each(&site, "pods", site.pod_kinds, write_pod);
    write_each(&site, "loops", site.loops, write_loop);
    if (site.has_plant) {
        draft_add(out, "plants = { shared = { design_load = '<20~200> kW';");
        const int supply_C = draft_whole(out, 10, 32);
        write_circuit(&site, "plants.shared", supply_C, 0.7);
        write_chillers_and_tanks(&site, "plants.shared", supply_C, true);
        draft_add(out, " }; };\n");
    }
    write_room(&site);
    write_each(&site, "jobs", site.pod_kinds > 0 ? draft_whole(out, 0, 2) : 0, write_job);
    if (site.pod_kinds > 0 && draft_chance(out, 0.35)) {
        write_policy(&site);
    }
    draft_add(out, "require = {%s<? rise_window = '<1~120> s';> };\n",
              site.pod_kinds > 0
                  ? "<? no_throttle = true;><? no_shutdown = true;><? gpu_limit = '<60~95> C';>"
                  : "");
    write_events(&site);
    if (draft_chance(out, 0.25)) {
        write_maintenance(&site);
    }
    return out->text.data;
}

static unsigned long from_environment(const char *name, unsigned long otherwise) {
    const char *value = getenv(name);
    return value != NULL ? strtoul(value, NULL, 10) : otherwise;
}

seed_range random_seeds(unsigned long usual_count) {
#ifdef __SANITIZE_ADDRESS__
    usual_count /= 4; /* each takes that much longer */
#endif
    const unsigned long first = from_environment("HEATSOAK_FIRST_SEED", 0);
    return (seed_range){first, first + from_environment("HEATSOAK_FACILITIES", usual_count)};
}
