#include "physics/fluid.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/numeric.h"
#include "physics/fluid_fits.h"

static const double COLDEST_FITTED_C = -35;
static const double HOTTEST_FITTED_C = 100;
static const double MOST_GLYCOL_PERCENT = 60;
static const double WATER_KG_M3 = 998.2; /* at 20 C */
static const double WATER_KG_MOL = 0.018015;

enum { TEMPERATURE, DENSITY, SPECIFIC_HEAT, VISCOSITY, COLUMNS };

typedef struct {
    const char *prefix;
    double density_kg_m3; /* at 20 C */
    double molar_mass_kg_mol;
    const hs_fluid_fit *pure;
    const hs_fluid_fit *inhibited;
} glycol;

static const glycol GLYCOLS[] = {
    [HS_PROPYLENE_GLYCOL] = {"pg", 1036.1, 0.076094, &hs_fit_propylene_glycol,
                             &hs_fit_inhibited_propylene_glycol},
    [HS_ETHYLENE_GLYCOL] = {"eg", 1113.4, 0.062068, &hs_fit_ethylene_glycol,
                            &hs_fit_inhibited_ethylene_glycol},
};

static const hs_fluid_fit *fit_of(const hs_fluid *fluid) {
    if (fluid->kind == HS_WATER) {
        return &hs_fit_water;
    }
    return fluid->inhibited ? GLYCOLS[fluid->kind].inhibited : GLYCOLS[fluid->kind].pure;
}

static double polynomial(const double coefficients[HS_FIT_TERMS], double x) {
    double sum = 0;
    for (size_t i = HS_FIT_TERMS; i-- > 0;) {
        sum = sum * x + coefficients[i];
    }
    return sum;
}

static double surface(const double coefficients[HS_FIT_TERMS][HS_FIT_TERMS], double share, double warmth) {
    double sum = 0;
    for (size_t i = HS_FIT_TERMS; i-- > 0;) {
        sum = sum * share + polynomial(coefficients[i], warmth);
    }
    return sum;
}

/* Raoult's law with the Clausius-Clapeyron equation; the glycol itself hardly evaporates. */
static double boiling_C(const glycol *solute, double mass_share) {
    const double latent_heat_over_R_K = 40660 / 8.314;
    const double water_mol = (1 - mass_share) / WATER_KG_MOL;
    const double water_mole_share = water_mol / (water_mol + mass_share / solute->molar_mass_kg_mol);
    return 1 / (1 / 373.15 + log(water_mole_share) / latent_heat_over_R_K) - 273.15;
}

static hs_fluid mixture(hs_fluid_kind kind, double share, bool by_volume) {
    if (kind == HS_WATER || share == 0) {
        return (hs_fluid){.kind = HS_WATER, .freezing_C = 0, .boiling_C = 100};
    }
    const double glycol_kg = share * GLYCOLS[kind].density_kg_m3;
    const double mass_share = by_volume ? glycol_kg / (glycol_kg + (1 - share) * WATER_KG_M3) : share;
    hs_fluid fluid = {.kind = kind,
                      .glycol_mass_share = mass_share,
                      .inhibited = by_volume,
                      .boiling_C = boiling_C(&GLYCOLS[kind], mass_share)};
    fluid.freezing_C = polynomial(fit_of(&fluid)->freezing_C, mass_share);
    return fluid;
}

static hs_status refuse_name(const char *name, hs_error *error) {
    return HS_REFUSE(
        error,
        "\"%s\" is not a known coolant; use water, or pg (propylene glycol) or eg (ethylene glycol) "
        "with its percentage by volume, such as pg25, or by mass, such as eg30-mass",
        name);
}

static hs_status find_mixture(const char *name, hs_fluid_kind kind, hs_fluid *fluid, hs_error *error) {
    const char *number = name + strlen(GLYCOLS[kind].prefix);
    number += *number == '-' || *number == ' ';
    char *basis = NULL;
    const double percent = strtod(number, &basis);
    const bool by_volume = *basis == '\0' || strcasecmp(basis, "-volume") == 0;
    if (!isdigit((unsigned char)*number) || basis != number + strspn(number, "0123456789.") ||
        !(by_volume || strcasecmp(basis, "-mass") == 0)) {
        return refuse_name(name, error);
    }
    if (percent > MOST_GLYCOL_PERCENT) {
        return HS_REFUSE(error, "\"%s\" has too much glycol; properties are known up to %g %%", name,
                         MOST_GLYCOL_PERCENT);
    }
    if (percent > 0 && percent < 1) {
        return HS_REFUSE(error, "\"%s\" has under 1 %% of glycol; write a percentage, such as %s25", name,
                         GLYCOLS[kind].prefix);
    }
    *fluid = mixture(kind, percent / 100, by_volume);
    return HS_OK;
}

hs_status hs_fluid_find(const char *name, hs_fluid *fluid, hs_error *error) {
    if (strcasecmp(name, "water") == 0) {
        *fluid = mixture(HS_WATER, 0, false);
        return HS_OK;
    }
    for (hs_fluid_kind kind = HS_PROPYLENE_GLYCOL; kind <= HS_ETHYLENE_GLYCOL; kind++) {
        if (strncasecmp(name, GLYCOLS[kind].prefix, strlen(GLYCOLS[kind].prefix)) == 0) {
            return find_mixture(name, kind, fluid, error);
        }
    }
    return refuse_name(name, error);
}

hs_status hs_fluid_tabulate(const double *rows, size_t row_count, hs_fluid *fluid, hs_error *error) {
    if (row_count == 0) {
        return HS_REFUSE(error, "a coolant's table needs at least one row");
    }
    for (size_t i = 0; i < row_count; i++) {
        const double *row = rows + i * COLUMNS;
        if (!(row[DENSITY] >= 100 && row[SPECIFIC_HEAT] >= 100 && row[VISCOSITY] > 0)) {
            return HS_REFUSE(error, "row %zu: density, specific heat and viscosity must be those of a liquid",
                             i + 1);
        }
        if (i > 0 && !(row[TEMPERATURE] > row[TEMPERATURE - COLUMNS])) {
            return HS_REFUSE(error, "row %zu: each temperature must be above the one before", i + 1);
        }
    }
    *fluid = (hs_fluid){.kind = HS_TABULATED,
                        .freezing_C = rows[TEMPERATURE],
                        .boiling_C = rows[(row_count - 1) * COLUMNS + TEMPERATURE],
                        .row_count = row_count,
                        .rows = rows};
    return HS_OK;
}

/* Viscosity falls nearly exponentially with temperature, so it is its logarithm that is interpolated. */
static hs_fluid_properties look_up(const hs_fluid *fluid, double temperature_C) {
    const double *last = fluid->rows + (fluid->row_count - 1) * COLUMNS;
    const double *above = fluid->rows;
    while (above < last && above[TEMPERATURE] < temperature_C) {
        above += COLUMNS;
    }
    const double *below = above == fluid->rows ? above : above - COLUMNS;
    const double share =
        hs_min(hs_ratio(temperature_C - below[TEMPERATURE], above[TEMPERATURE] - below[TEMPERATURE], 0), 1);
    return (hs_fluid_properties){
        .density_kg_m3 = hs_between(below[DENSITY], above[DENSITY], share),
        .specific_heat_J_kg_K = hs_between(below[SPECIFIC_HEAT], above[SPECIFIC_HEAT], share),
        .viscosity_Pa_s = below[VISCOSITY] * pow(above[VISCOSITY] / below[VISCOSITY], share),
    };
}

static double warmth_of(const hs_fluid *fluid, double temperature_C) {
    const double held_C =
        hs_clamp(temperature_C, hs_max(fluid->freezing_C, COLDEST_FITTED_C), HOTTEST_FITTED_C);
    return (held_C - 40) / (held_C + 260);
}

double hs_fluid_log_viscosity(const hs_fluid *fluid, double temperature_C) {
    return fluid->kind == HS_TABULATED ? log(look_up(fluid, temperature_C).viscosity_Pa_s)
                                       : surface(fit_of(fluid)->log_viscosity, fluid->glycol_mass_share,
                                                 warmth_of(fluid, temperature_C));
}

hs_fluid_properties hs_fluid_at(const hs_fluid *fluid, double temperature_C) {
    if (fluid->kind == HS_TABULATED) {
        return look_up(fluid, temperature_C);
    }
    const hs_fluid_fit *fit = fit_of(fluid);
    const double warmth = warmth_of(fluid, temperature_C);
    return (hs_fluid_properties){
        .density_kg_m3 = surface(fit->density, fluid->glycol_mass_share, warmth),
        .specific_heat_J_kg_K = surface(fit->specific_heat, fluid->glycol_mass_share, warmth),
        .viscosity_Pa_s = exp(surface(fit->log_viscosity, fluid->glycol_mass_share, warmth)),
    };
}

double hs_fluid_heat_J_m3_K(const hs_fluid *fluid, double temperature_C) {
    const hs_fluid_properties properties = hs_fluid_at(fluid, temperature_C);
    return properties.density_kg_m3 * properties.specific_heat_J_kg_K;
}
