#include "study/sampling.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_qrng.h>

#include "base/numeric.h"
#include "base/random.h"
#include "schema/spec.h"

const char *const hs_distribution_names[] = {"uniform", "normal", "lognormal", "triangular", "choice", NULL};

static const struct {
    size_t count;
    const char *usage;
} forms[] = {
    [HS_UNIFORM] = {2, "uniform(LOW, HIGH), with LOW under HIGH"},
    [HS_NORMAL_CURVE] = {2, "normal(MEAN, DEVIATION), with a deviation above zero"},
    [HS_LOGNORMAL] = {2, "lognormal(MEDIAN, FACTOR), with a median above zero and a factor above 1"},
    [HS_TRIANGULAR] = {3, "triangular(LOW, MODE, HIGH), in rising order"},
};

static hs_status read_argument(hs_distribution_kind kind, size_t index, const char *word,
                               const hs_parameter *parameter, double *value, hs_error *error) {
    if (index == 1 && kind == HS_NORMAL_CURVE) {
        return hs_quantity_parse(parameter->quantity == HS_TEMPERATURE ? HS_DIFFERENCE : parameter->quantity,
                                 word, value, error);
    }
    return index == 1 && kind == HS_LOGNORMAL ? hs_quantity_parse(HS_PLAIN, word, value, error)
                                              : hs_parameter_parse(parameter, word, value, error);
}

static bool is_sound(const hs_distribution *distribution) {
    const double *a = distribution->arguments;
    switch (distribution->kind) {
    case HS_UNIFORM:
        return a[0] < a[1];
    case HS_NORMAL_CURVE:
        return a[1] > 0;
    case HS_LOGNORMAL:
        return a[0] > 0 && a[1] > 1;
    default:
        return a[0] <= a[1] && a[1] <= a[2] && a[0] < a[2];
    }
}

hs_status hs_distribution_read(hs_distribution_kind kind, const char *const *words, size_t count,
                               const hs_parameter *parameter, hs_distribution *distribution,
                               hs_error *error) {
    *distribution = (hs_distribution){
        .kind = kind, .whole = parameter->type == HS_TYPE_COUNT, .allowed = parameter->allowed};
    for (size_t i = 0; i < count && count == forms[kind].count; i++) {
        HS_TRY(read_argument(kind, i, words[i], parameter, &distribution->arguments[i], error));
    }
    return count == forms[kind].count && is_sound(distribution)
               ? HS_OK
               : HS_REFUSE(error, "write %s", forms[kind].usage);
}

static double cut_normal(double mean, double deviation, double low, double high, double share) {
    const double below = gsl_cdf_gaussian_P(low - mean, deviation);
    const double within = gsl_cdf_gaussian_P(high - mean, deviation);
    return mean + gsl_cdf_gaussian_Pinv(hs_between(below, within, share), deviation);
}

static double triangular(double low, double mode, double high, double share) {
    return share * (high - low) < mode - low ? low + sqrt(share * (high - low) * (mode - low))
                                             : high - sqrt((1 - share) * (high - low) * (high - mode));
}

static double continuous(const hs_distribution *distribution, double share) {
    const double *a = distribution->arguments;
    const double margin =
        distribution->whole ? 0.5 : 0; /* gives the end values their full share in rounding */
    const double low = distribution->allowed.low - margin;
    const double high = distribution->allowed.high + margin;
    switch (distribution->kind) {
    case HS_UNIFORM:
        return hs_between(a[0] - margin, a[1] + margin, share);
    case HS_NORMAL_CURVE:
        return cut_normal(a[0], a[1], low, high, share);
    case HS_LOGNORMAL:
        return exp(cut_normal(log(a[0]), log(a[1]), log(hs_max(low, 1e-300)), log(high), share));
    default:
        return triangular(a[0], a[1], a[2], share);
    }
}

double hs_distribution_quantile(const hs_distribution *distribution, double share) {
    const double value = continuous(distribution, share);
    return hs_clamp(distribution->whole ? round(value) : value, distribution->allowed.low,
                    distribution->allowed.high);
}

/* Beyond this, GSL gives zeros and reports success. */
enum { MOST_SOBOL_DIMENSIONS = 40 };

/* GSL leaves out the origin, without which no power of two of the points is evenly spread. */
static hs_status tabulate_sobol(hs_sampler *sampler, size_t count, hs_arena *arena, hs_error *error) {
    const size_t dimensions = sampler->dimensions;
    sampler->sobol = HS_NEW(arena, uint32_t, count * dimensions);
    gsl_qrng *sequence = sampler->sobol != NULL ? gsl_qrng_alloc(gsl_qrng_sobol, (unsigned)dimensions) : NULL;
    if (sequence == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    for (size_t sample = 1; sample < count; sample++) {
        double point[MOST_SOBOL_DIMENSIONS];
        (void)gsl_qrng_get(sequence, point); /* fails only after 2^30 points */
        for (size_t i = 0; i < dimensions; i++) {
            sampler->sobol[sample * dimensions + i] = (uint32_t)ldexp(point[i], 32);
        }
    }
    gsl_qrng_free(sequence);
    return HS_OK;
}

hs_status hs_sampler_create(hs_sampling sampling, size_t seed, size_t count, size_t dimensions,
                            hs_arena *arena, hs_sampler *sampler, hs_error *error) {
    *sampler = (hs_sampler){.key = hs_key_text(seed, "sweep"), .dimensions = dimensions};
    if (sampling == HS_SAMPLE_RANDOM || dimensions == 0) {
        return HS_OK;
    }
    return dimensions <= MOST_SOBOL_DIMENSIONS
               ? tabulate_sobol(sampler, count, arena, error)
               : HS_REFUSE(
                     error,
                     "Sobol points serve up to %d distributions, and there are %zu; use random sampling",
                     MOST_SOBOL_DIMENSIONS, dimensions);
}

/* A random digital shift keeps Sobol points as even as they were, and makes each of them uniform, so that
   estimates are unbiased and another seed gives independent ones. */
double hs_sampler_share(const hs_sampler *sampler, size_t sample, size_t dimension) {
    const uint64_t key = hs_key(sampler->key, dimension);
    if (sampler->sobol == NULL) {
        return hs_random_uniform(hs_key(key, sample));
    }
    return ldexp((sampler->sobol[sample * sampler->dimensions + dimension] ^ (uint32_t)key) + 0.5, -32);
}

size_t hs_sampler_seed(const hs_sampler *sampler, size_t sample) {
    return hs_key(hs_key_text(sampler->key, "seed"), sample) % ((uint64_t)INT32_MAX + 1);
}
