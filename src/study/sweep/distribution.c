#include "study/sweep/distribution.h"

#include <gsl/gsl_cdf.h>

#include "base/numeric.h"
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
