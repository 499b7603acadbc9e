#include "fuzz/harness.h"

#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "cli/arguments.h"
#include "io/result/seal.h"
#include "support/files.h"

static const char HALL[] =
    "duration = \"20 s\"; year = { duration = \"2 d\"; }; require = { supply_limit = true; };\n"
    "output = { detail = \"gpu\"; tank_layers = 3; };\n"
    "pods = { main = { loop = \"warm\"; count = 2; rack = { count = 2; nodes = 2; gpus_per_node = 2; }; }; "
    "};\n"
    "loops = { warm = { supply = \"25 C\"; limit = \"26 C\"; volume = \"20 L\"; chiller = { count = 2; };\n"
    "                   tank = { volume = \"1 m3\"; cells = 20; }; }; };\n"
    "jobs = { train = { on = \"pods.main\"; step = \"2 s\"; }; };\n"
    "events = ({ name = \"outage\"; at = \"2 s\"; do = \"trip\"; target = \"loops.warm.chiller[*]\"; for = "
    "\"5 s\"; });\n";

static const char *const KINDS[] = {"run", "year", "size", "sweep"};

/* HDF5 leaks on some of its own paths of failure. LeakSanitizer looks for this name. */
/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming) */
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libhdf5";
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

void require(bool holds, const char *promise) {
    if (!holds) {
        (void)fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

bool accepted(hs_status status, const hs_error *error) {
    require(status == HS_OK || status == HS_BAD_INPUT, status == HS_OK ? "" : error->message);
    REQUIRE(status == HS_OK || error->message[0] != '\0');
    return status == HS_OK;
}

char *input_text(const uint8_t *data, size_t size) {
    char *raw = calloc(size + 1, 1);
    REQUIRE(raw != NULL);
    memcpy(raw, data, size);
    hs_text text = {0};
    hs_text_add_mended(&text, raw);
    free(raw);
    return text.data != NULL ? text.data : strdup("");
}

const char *input_file(const uint8_t *data, size_t size) {
    static const char *path;
    path = path != NULL ? path : scratch_path("input");
    (void)remove(path); /* truncating it would wait for the disk */
    FILE *file = fopen(path, "wb");
    REQUIRE(file != NULL && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

hs_file_hints input_hints(size_t size, const char *unit) {
    const hs_file_hints choices[] = {
        {0},
        {.date_order = "mdy", .decimal = "point"},
        {.date_order = "dmy", .decimal = "comma", .unit = unit},
        {.interval_s = 60, .unit = unit},
        {.channels = 2, .column = "p", .time_column = "time"},
        {.time_column = "1", .column = "2-3", .time_unit = "mm:ss", .unit = unit},
        {.metric_column = "2",
         .value_column = "3",
         .channel_column = "4",
         .time_zone = "UTC-7",
         .longest_gap_s = 1e5,
         .has_altitude = true,
         .altitude_m = 1600}};
    return choices[size % HS_COUNT_OF(choices)];
}

const hs_scenario *small_hall(void) {
    static hs_scenario *hall;
    hs_error error = {0};
    if (hall == NULL) {
        require(hs_scenario_from_text("hall.cfg", HALL, &hall, &error) == HS_OK, error.message);
    }
    return hall;
}

const hs_model *small_hall_model(void) {
    static hs_model *model;
    hs_error error = {0};
    require(model != NULL || hs_scenario_compile(small_hall(), &model, &error) == HS_OK, error.message);
    return model;
}

/* Discards what the command prints. */
static hs_status run_command(const char *const *words, hs_error *error) {
    const hs_command *const *command = hs_program.members;
    while (strcmp((*command)->name, words[0]) != 0) {
        command++;
    }
    FILE *nowhere = fopen("/dev/null", "w");
    REQUIRE(nowhere != NULL);
    hs_call call = {.command = *command,

                    .out = hs_terminal_on(nowhere),
                    .err = hs_terminal_on(nowhere)};
    hs_status status = hs_arguments_read(&call, (char *const *)words + 1, error);
    status = status == HS_OK ? call.command->run(&call, error) : status;
    hs_call_free(&call);
    (void)fclose(nowhere);
    return status;
}

void read_result(const char *path, size_t choice) {
    const char *const *const commands[] = {HS_WORDS("inspect", path),
                                           HS_WORDS("inspect", path, "--json"),
                                           HS_WORDS("export", path, "--units", "us"),
                                           HS_WORDS("export", path, "--column", "*a*"),
                                           HS_WORDS("export", path, "--table", "events"),
                                           HS_WORDS("report", path, "-o", "/dev/null")};
    hs_error error = {0};
    (void)accepted(run_command(commands[choice / HS_COUNT_OF(KINDS) % HS_COUNT_OF(commands)], &error),
                   &error);
}

static const char *sample_path(size_t kind) {
    static const char *paths[HS_COUNT_OF(KINDS)];
    kind %= HS_COUNT_OF(KINDS);
    if (paths[kind] == NULL) {
        paths[kind] = scratch_path(KINDS[kind]);
        const char *words[] = {KINDS[kind], scratch_file("hall.cfg", HALL),     "-j1", "-o", paths[kind],
                               NULL,        "--record=loop_supply_temperature", NULL};
        words[5] = strcmp(KINDS[kind], "sweep") == 0 ? "--vary=loops.warm.tank.volume=1L,1m3" : NULL;
        hs_error error = {0};
        require(run_command(words, &error) == HS_OK, error.message);
    }
    return paths[kind];
}

uint8_t *sample_result(size_t kind, size_t *length) {
    FILE *file = fopen(sample_path(kind), "rb");
    REQUIRE(file != NULL && fseek(file, -HS_SEAL_BYTES, SEEK_END) == 0);
    *length = (size_t)ftell(file);
    uint8_t *bytes = malloc(*length);
    REQUIRE(bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, *length, 1, file) == 1);
    (void)fclose(file);
    return bytes;
}
