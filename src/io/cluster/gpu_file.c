/* The output of `nvidia-smi -q`. As text or as XML, it is a list of names, of which some have values. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/numeric.h"
#include "io/cluster/cluster_files.h"
#include "io/table/heading.h"
#include "io/table/number.h"
#include "io/text_file.h"

enum { MOST_BYTES = 256 << 20, LINES_SAMPLED = 40, LOWEST_THRESHOLD_C = 40, HIGHEST_THRESHOLD_C = 150 };

/* The reading and its margin are each in whole degrees. */
static const double ROUNDING_K = 1;

typedef enum {
    THROTTLE,
    SLOWDOWN,
    SHUTDOWN,
    THROTTLE_MARGIN,
    SLOWDOWN_MARGIN,
    SHUTDOWN_MARGIN,
    TEMPERATURE,
    MARGIN,
    POWER_LIMIT,
    DEFAULT_POWER_LIMIT,
    MIN_POWER_LIMIT,
    FIELDS
} field;

/* As the text and the XML of drivers old and new have them. */
static const char *const NAMES[FIELDS] = {
    [THROTTLE] = "gpumaxoperatingtemp gputempmaxgputhreshold",
    [SLOWDOWN] = "gpuslowdowntemp gputempslowthreshold",
    [SHUTDOWN] = "gpushutdowntemp gputempmaxthreshold",
    [THROTTLE_MARGIN] =
        "gpumaxoperatingtlimittemp gpumaxoperatingtlimittempspecification gputempmaxgputlimitthreshold",
    [SLOWDOWN_MARGIN] = "gpuslowdowntlimittemp gpuslowdowntlimittempspecification gputempslowtlimitthreshold",
    [SHUTDOWN_MARGIN] = "gpushutdowntlimittemp gpushutdowntlimittempspecification gputempmaxtlimitthreshold",
    [TEMPERATURE] = "gpucurrenttemp gputemp",
    [MARGIN] = "gputlimittemp gpucurrenttlimittemp gputemptlimit",
    [POWER_LIMIT] = "currentpowerlimit powerlimit enforcedpowerlimit",
    [DEFAULT_POWER_LIMIT] = "defaultpowerlimit",
    [MIN_POWER_LIMIT] = "minpowerlimit"};

typedef struct {
    const char *path;
    hs_gpu_limits *limits;
    size_t line;
    double values[FIELDS]; /* of the GPU in hand */
    bool of_module;        /* these power readings are of a superchip or of memory */
    size_t unlike_line;    /* of the first GPU that differs from those before it */
    size_t first_line;     /* of the GPU in hand; 0 until it has a value */
} reader;

static bool differs(double a, double b, double slack) {
    return fabs(a - b) > slack;
}

/* A T.Limit is a margin to the temperature at which the driver starts to throttle, or near it. */
static hs_status finish_gpu(reader *self, hs_error *error) {
    hs_gpu_limits *limits = self->limits;
    double *values = self->values;
    double *lowest_C[] = {
        [THROTTLE] = &limits->throttle_C, [SLOWDOWN] = &limits->slowdown_C, [SHUTDOWN] = &limits->shutdown_C};
    bool unlike = differs(values[POWER_LIMIT], limits->power_limit_W, 0);
    double previous_C = LOWEST_THRESHOLD_C;
    for (field i = THROTTLE; i <= SHUTDOWN; i++) {
        const double relative_C = values[TEMPERATURE] + values[MARGIN] - values[THROTTLE_MARGIN + i];
        const double threshold_C = isnan(values[i]) ? relative_C : values[i];
        if (threshold_C < previous_C || threshold_C > HIGHEST_THRESHOLD_C) {
            return HS_REFUSE(
                error,
                "%s:%zu: a GPU's thresholds must rise from throttling to slowdown and shutdown, within "
                "%d C to %d C; this one has %g C out of place",
                self->path, self->first_line, LOWEST_THRESHOLD_C, HIGHEST_THRESHOLD_C, threshold_C);
        }
        previous_C = fmax(previous_C, threshold_C);
        limits->relative = limits->relative || (isnan(values[i]) && !isnan(relative_C));
        unlike = unlike || differs(threshold_C, *lowest_C[i], ROUNDING_K);
        *lowest_C[i] = fmin(*lowest_C[i], threshold_C);
    }
    limits->power_limit_W = fmax(limits->power_limit_W, values[POWER_LIMIT]);
    limits->default_power_limit_W = fmax(limits->default_power_limit_W, values[DEFAULT_POWER_LIMIT]);
    limits->min_power_limit_W = fmax(limits->min_power_limit_W, values[MIN_POWER_LIMIT]);
    limits->gpus += self->first_line > 0;
    self->unlike_line = unlike && self->unlike_line == 0 ? self->first_line : self->unlike_line;
    self->first_line = 0;
    self->of_module = false;
    for (field i = 0; i < FIELDS; i++) {
        values[i] = NAN;
    }
    return HS_OK;
}

static field field_of(const char *name) {
    field found = 0;
    while (found < FIELDS && !hs_heading_is(name, NAMES[found])) {
        found++;
    }
    return found;
}

static void take(reader *self, const char *name, const char *value) {
    const field found = field_of(name);
    hs_number number;
    if (hs_heading_has(name, "powerreadings")) {
        self->of_module = hs_heading_has(name, "module memory");
    } else if (hs_heading_is(name, "productname") && self->limits->product[0] == '\0') {
        hs_text text = hs_text_in(self->limits->product, sizeof self->limits->product);
        hs_text_add(&text, "%s", value);
    } else if (found < FIELDS && isnan(self->values[found]) && !(found >= POWER_LIMIT && self->of_module) &&
               hs_number_parse(value, HS_DECIMAL_POINT, &number) == HS_A_NUMBER) {
        self->values[found] = number.value;
        self->first_line = self->first_line > 0 ? self->first_line : self->line;
    }
}

static char *trimmed(char *text) {
    for (char *end = strchr(text, '\0'); end > text && isspace((unsigned char)end[-1]); end--) {
        end[-1] = '\0';
    }
    return text + strspn(text, " \t");
}

/* A GPU is headed by its PCI address. */
static hs_status read_text_line(reader *self, char *line, hs_error *error) {
    line = trimmed(line);
    if (strncmp(line, "GPU 0", strlen("GPU 0")) == 0) {
        return finish_gpu(self, error);
    }
    char *value = line + strcspn(line, ":");
    if (*value != '\0') {
        *value++ = '\0';
    }
    take(self, trimmed(line), trimmed(value));
    return HS_OK;
}

/* nvidia-smi writes each value on the line of its tag, with no markup within it. */
static hs_status read_xml_line(reader *self, char *line, hs_error *error) {
    for (char *tag = strchr(line, '<'), *next = NULL; tag != NULL; tag = next) {
        char *name = tag + 1;
        next = strchr(name, '<');
        if (next != NULL) {
            *next = '\0';
        }
        char *value = name + strcspn(name, ">");
        value += *value != '\0';
        name[strcspn(name, " >")] = '\0';
        HS_TRY(strcmp(name, "gpu") == 0 ? finish_gpu(self, error) : HS_OK);
        if (name[0] != '/') {
            take(self, name, trimmed(value));
        }
    }
    return HS_OK;
}

static void warn(const reader *self, hs_notes *warnings) {
    const hs_gpu_limits *limits = self->limits;
    if (self->unlike_line > 0) {
        hs_notes_add(warnings,
                     "%s:%zu: this GPU's limits differ from those before it; the highest power and the "
                     "lowest thresholds are taken",
                     self->path, self->unlike_line);
    }
    const struct {
        const char *key;
        double value;
    } wanted[] = {{"power", limits->power_limit_W},
                  {"throttle", limits->throttle_C},
                  {"slowdown", limits->slowdown_C},
                  {"shutdown", limits->shutdown_C}};
    for (size_t i = 0; i < HS_COUNT_OF(wanted); i++) {
        if (isnan(wanted[i].value)) {
            hs_notes_add(warnings, "%s gives no value for `gpu.%s`", self->path, wanted[i].key);
        }
    }
}

static hs_status read_lines(reader *self, char *text, hs_error *error) {
    const bool is_xml = strstr(text, "<nvidia_smi_log") != NULL;
    for (char *line = text, *next = NULL; *line != '\0'; line = next) {
        char *end = line + strcspn(line, "\n");
        next = end + (*end != '\0');
        *end = '\0';
        self->line++;
        HS_TRY((is_xml ? read_xml_line : read_text_line)(self, line, error));
    }
    return finish_gpu(self, error);
}

hs_status hs_gpu_limits_read(const char *path, hs_gpu_limits *limits, hs_notes *warnings, hs_error *error) {
    *limits = (hs_gpu_limits){.power_limit_W = NAN,
                              .default_power_limit_W = NAN,
                              .min_power_limit_W = NAN,
                              .throttle_C = NAN,
                              .slowdown_C = NAN,
                              .shutdown_C = NAN};
    reader self = {.path = path, .limits = limits};
    for (field i = 0; i < FIELDS; i++) {
        self.values[i] = NAN;
    }
    char *text = NULL;
    HS_TRY(hs_text_file_read(path, MOST_BYTES, &text, error));
    const hs_status status = read_lines(&self, text, error);
    free(text);
    HS_TRY(status);
    if (isnan(fmax(fmax(limits->power_limit_W, limits->throttle_C),
                   fmax(limits->slowdown_C, limits->shutdown_C)))) {
        return HS_REFUSE(
            error,
            "%s: there is no power limit or temperature threshold in it; save the output of `nvidia-smi -q`",
            path);
    }
    warn(&self, warnings);
    return HS_OK;
}

bool hs_file_is_gpu_report(const char *path, const hs_file_hints *hints __attribute__((unused))) {
    hs_error ignored;
    hs_text_stream *stream = NULL;
    char *line = NULL;
    bool found = false;
    if (hs_text_stream_open(path, &stream, &ignored) != HS_OK) {
        return false;
    }
    for (size_t i = 0;
         !found && i < LINES_SAMPLED && hs_text_stream_line(stream, &line, &ignored) == HS_OK && line != NULL;
         i++) {
        found = strstr(line, "NVSMI LOG") != NULL || strstr(line, "nvidia_smi_log") != NULL ||
                strstr(line, "GPU Current Temp  ") != NULL;
    }
    hs_text_stream_close(stream);
    return found;
}
