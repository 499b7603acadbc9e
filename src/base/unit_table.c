#include "base/unit_table.h"

#include "base/numeric.h"

/* Exact by definition (NIST Special Publication 811, appendix B). The gallon is the US one. */
#define FOOT_M 0.3048
#define CUBIC_FOOT_M3 (FOOT_M * FOOT_M * FOOT_M)
#define GALLON_M3 3.785411784e-3
#define POUND_KG 0.45359237
#define BTU_J 1055.05585262
#define GRAVITY_M_S2 9.80665
#define PSI_PA (POUND_KG * GRAVITY_M_S2 / (0.0254 * 0.0254))
#define METRE_OF_WATER_PA (1000 * GRAVITY_M_S2)
#define TON_HOUR_J (12000 * BTU_J)

/* Power is shown in watts in both systems, and so heat in joules: otherwise no sum would multiply out. */
#define NEVER 0, 0
#define SI(from) HS_SHOWN_SI, from
#define US(from) HS_SHOWN_US, from
#define BOTH(from) HS_SHOWN_SI | HS_SHOWN_US, from

static const hs_unit plain[] = {{{""}, 1, 1, 0, BOTH(0)}};

static const hs_unit fraction[] = {
    {{""}, 1, 1, 0, BOTH(0)},
    {{"%", "percent"}, 1, 100, 0, NEVER},
};

static const hs_unit duration[] = {
    {{"s", "sec", "second", "seconds", ""}, 1, 1, 0, BOTH(0)},
    {{"ms"}, 1, 1000, 0, NEVER},
    {{"min", "mins", "minute", "minutes"}, 60, 1, 0, BOTH(120)},
    {{"h", "hr", "hrs", "hour", "hours"}, 3600, 1, 0, BOTH(7200)},
    {{"d", "day", "days"}, 86400, 1, 0, BOTH(3 * 86400)},
};

static const hs_unit temperature[] = {
    {{"C", "celsius"}, 1, 1, 0, SI(0)},
    {{"F", "fahrenheit"}, 5, 9, 32, US(0)},
    {{"K", "kelvin"}, 1, 1, 273.15, NEVER},
};

static const hs_unit difference[] = {
    {{"K", "kelvin"}, 1, 1, 0, SI(0)},
    {{"C"}, 1, 1, 0, NEVER},
    {{"F"}, 5, 9, 0, US(0)},
};

static const hs_unit warming_rate[] = {
    {{"K/s", "C/s"}, 1, 1, 0, NEVER},    {{"K/min", "C/min"}, 1, 60, 0, SI(0)},
    {{"K/h", "C/h"}, 1, 3600, 0, NEVER}, {{"F/s"}, 5, 9, 0, NEVER},
    {{"F/min"}, 5, 9 * 60, 0, US(0)},    {{"F/h"}, 5, 9 * 3600, 0, NEVER},
};

/* A year is 8,766 h. */
static const hs_unit frequency[] = {
    {{"/yr", "1/yr", "/year", "/a"}, 1, 1, 0, BOTH(0)},
    {{"/d", "1/d", "/day"}, 365.25, 1, 0, NEVER},
    {{"/h", "1/h"}, 8766, 1, 0, NEVER},
};

static const hs_unit per_kelvin[] = {
    {{"/K", "1/K", "/C", "1/C"}, 1, 1, 0, NEVER},
    {{"%/K", "%/C"}, 1, 100, 0, SI(0)},
    {{"/F", "1/F"}, 9, 5, 0, NEVER},
    {{"%/F"}, 9, 500, 0, US(0)},
};

static const hs_unit per_second[] = {
    {{"/s", "1/s"}, 1, 1, 0, NEVER},    {{"/min", "1/min"}, 1, 60, 0, NEVER},
    {{"/h", "1/h"}, 1, 3600, 0, NEVER}, {{"%/min"}, 1, 6000, 0, BOTH(0)},
    {{"%/s"}, 1, 100, 0, BOTH(0.01)},   {{"%/h"}, 1, 360000, 0, NEVER},
};

static const hs_unit power[] = {
    {{"W", "watt", "watts"}, 1, 1, 0, BOTH(0)},
    {{"kW"}, 1e3, 1, 0, BOTH(2e3)},
    {{"MW"}, 1e6, 1, 0, BOTH(2e6)},
    {{"GW"}, 1e9, 1, 0, BOTH(2e9)},
    {{"RT", "TR", "ton", "tons"}, TON_HOUR_J, 3600, 0, NEVER},
    {{"Btu/h", "Btu/hr", "Btuh"}, BTU_J, 3600, 0, NEVER},
    {{"MBH", "kBtu/h"}, 1e3 * BTU_J, 3600, 0, NEVER},
    {{"hp"}, 550 * (FOOT_M * POUND_KG * GRAVITY_M_S2), 1, 0, NEVER},
};

static const hs_unit power_rate[] = {
    {{"W/s"}, 1, 1, 0, BOTH(0)},  {{"kW/s"}, 1e3, 1, 0, BOTH(2e3)}, {{"MW/s"}, 1e6, 1, 0, BOTH(2e6)},
    {{"W/min"}, 1, 60, 0, NEVER}, {{"kW/min"}, 1e3, 60, 0, NEVER},  {{"MW/min"}, 1e6, 60, 0, NEVER},
};

static const hs_unit energy[] = {
    {{"J"}, 1, 1, 0, BOTH(0)},
    {{"kJ"}, 1e3, 1, 0, BOTH(2e3)},
    {{"MJ"}, 1e6, 1, 0, NEVER},
    {{"GJ"}, 1e9, 1, 0, NEVER},
    {{"Wh"}, 3600, 1, 0, NEVER},
    {{"kWh"}, 3.6e6, 1, 0, BOTH(3.6e5)},
    {{"MWh"}, 3.6e9, 1, 0, BOTH(7.2e9)},
    {{"GWh"}, 3.6e12, 1, 0, BOTH(7.2e12)},
    {{"Btu"}, BTU_J, 1, 0, NEVER},
    {{"ton-h", "ton-hr", "ton-hour", "ton-hours", "RTh"}, TON_HOUR_J, 1, 0, NEVER},
};

static const hs_unit flow[] = {
    {{"m3/s"}, 1, 1, 0, NEVER},
    {{"L/min", "lpm"}, 1, 60000, 0, SI(0)},
    {{"m3/h", "m3/hr"}, 1, 3600, 0, SI(10.0 / 60)},
    {{"m3/min"}, 1, 60, 0, NEVER},
    {{"L/s"}, 1, 1000, 0, NEVER},
    {{"L/h"}, 1, 3.6e6, 0, NEVER},
    {{"mL/min"}, 1, 6e7, 0, NEVER},
    {{"gpm", "gal/min", "USgpm"}, GALLON_M3, 60, 0, US(0)},
    {{"gph", "gal/h"}, GALLON_M3, 3600, 0, NEVER},
    {{"cfm", "ft3/min"}, CUBIC_FOOT_M3, 60, 0, NEVER},
};

static const hs_unit volume[] = {
    {{"m3"}, 1, 1, 0, SI(1)},
    {{"L", "litre", "litres", "liter", "liters"}, 1, 1000, 0, SI(0)},
    {{"mL", "cm3"}, 1, 1e6, 0, NEVER},
    {{"gal", "gallon", "gallons", "USgal"}, GALLON_M3, 1, 0, US(0)},
    {{"ft3"}, CUBIC_FOOT_M3, 1, 0, NEVER},
};

static const hs_unit length[] = {
    {{"m"}, 1, 1, 0, SI(0.1)},
    {{"mm"}, 1, 1000, 0, SI(0)},
    {{"cm"}, 1, 100, 0, NEVER},
    {{"km"}, 1000, 1, 0, NEVER},
    {{"ft", "foot", "feet"}, FOOT_M, 1, 0, US(FOOT_M)},
    {{"in", "inch", "inches"}, FOOT_M, 12, 0, US(0)},
};

/* A head is that of water at 1000 kg/m3, whatever the coolant. */
static const hs_unit pressure[] = {
    {{"Pa"}, 1, 1, 0, SI(0)},
    {{"hPa", "mbar"}, 100, 1, 0, NEVER},
    {{"kPa"}, 1e3, 1, 0, SI(1e3)},
    {{"MPa"}, 1e6, 1, 0, NEVER},
    {{"bar"}, 1e5, 1, 0, NEVER},
    {{"psi", "psid"}, PSI_PA, 1, 0, US(0)},
    {{"m", "mH2O", "m of head", "m head"}, METRE_OF_WATER_PA, 1, 0, NEVER},
    {{"ft", "ftH2O", "ft of head", "ft head", "feet"}, (FOOT_M * METRE_OF_WATER_PA), 1, 0, NEVER},
    {{"inH2O", "inWC", "inWG"}, (FOOT_M * METRE_OF_WATER_PA), 12, 0, NEVER},
};

static const hs_unit heat_capacity[] = {
    {{"J/K", "J/C"}, 1, 1, 0, SI(0)},
    {{"kJ/K", "kJ/C"}, 1e3, 1, 0, SI(2e3)},
    {{"MJ/K", "MJ/C"}, 1e6, 1, 0, SI(2e6)},
    {{"kWh/K"}, 3.6e6, 1, 0, NEVER},
    {{"J/F"}, 9, 5, 0, US(0)},
    {{"kJ/F"}, 9e3, 5, 0, US(3.6e3)},
    {{"MJ/F"}, 9e6, 5, 0, US(3.6e6)},
    {{"Btu/F"}, 9 * BTU_J, 5, 0, NEVER},
};

static const hs_unit resistance[] = {
    {{"K/W", "C/W"}, 1, 1, 0, SI(0)},
    {{"K/kW", "C/kW"}, 1, 1000, 0, NEVER},
    {{"F/W"}, 5, 9, 0, US(0)},
    {{"F/kW"}, 5, 9000, 0, NEVER},
};

static const hs_unit conductance[] = {
    {{"W/K", "W/C"}, 1, 1, 0, SI(0)},
    {{"kW/K", "kW/C"}, 1e3, 1, 0, SI(2e3)},
    {{"MW/K", "MW/C"}, 1e6, 1, 0, SI(2e6)},
    {{"W/F"}, 9, 5, 0, US(0)},
    {{"kW/F"}, 9e3, 5, 0, US(3.6e3)},
    {{"MW/F"}, 9e6, 5, 0, US(3.6e6)},
    {{"Btu/(h F)", "Btu/h/F", "Btu/(hr F)"}, 9 * BTU_J, 5 * 3600, 0, NEVER},
};

static const hs_unit density[] = {
    {{"kg/m3"}, 1, 1, 0, SI(0)},
    {{"kg/L", "g/cm3", "g/mL"}, 1000, 1, 0, NEVER},
    {{"lb/ft3"}, POUND_KG, CUBIC_FOOT_M3, 0, NEVER},
    {{"lb/gal"}, POUND_KG, GALLON_M3, 0, US(0)},
};

static const hs_unit specific_heat[] = {
    {{"J/(kg K)", "J/kg/K", "J/(kg C)"}, 1, 1, 0, SI(0)},
    {{"kJ/(kg K)", "kJ/kg/K", "kJ/(kg C)", "J/(g K)"}, 1000, 1, 0, NEVER},
    {{"J/(lb F)", "J/lb/F"}, 9, 5 * POUND_KG, 0, US(0)},
    {{"Btu/(lb F)", "Btu/lb/F"}, 9 * BTU_J, 5 * POUND_KG, 0, NEVER},
};

static const hs_unit viscosity[] = {
    {{"Pa s"}, 1, 1, 0, NEVER},
    {{"mPa s"}, 1, 1000, 0, SI(0)},
    {{"cP"}, 1, 1000, 0, US(0)},
};

/* A negative `per` marks the unit of the inverse. */
static const hs_unit cop[] = {
    {{""}, 1, 1, 0, BOTH(0)},
    {{"EER", "Btu/Wh"}, BTU_J, 3600, 0, NEVER},
    {{"kW/ton", "kW/RT", "kW/TR"}, TON_HOUR_J, -3.6e6, 0, NEVER},
};

#define UNITS(units) units, HS_COUNT_OF(units)

static const hs_unit_table tables[HS_QUANTITY_KINDS] = {
    [HS_PLAIN] = {"a number", "1", UNITS(plain)},
    [HS_FRACTION] = {"a fraction", "1", UNITS(fraction)},
    [HS_DURATION] = {"a duration", "s", UNITS(duration)},
    [HS_TEMPERATURE] = {"a temperature", "degC", UNITS(temperature)},
    [HS_DIFFERENCE] = {"a temperature difference", "K", UNITS(difference)},
    [HS_WARMING_RATE] = {"a rate of warming", "K/s", UNITS(warming_rate)},
    [HS_FREQUENCY] = {"a rate of events", "1/yr", UNITS(frequency)},
    [HS_PER_KELVIN] = {"a change per degree", "1/K", UNITS(per_kelvin)},
    [HS_PER_SECOND] = {"a rate", "1/s", UNITS(per_second)},
    [HS_POWER] = {"a power", "W", UNITS(power)},
    [HS_POWER_RATE] = {"a power ramp", "W/s", UNITS(power_rate)},
    [HS_ENERGY] = {"an energy", "J", UNITS(energy)},
    [HS_FLOW] = {"a flow", "m3/s", UNITS(flow)},
    [HS_VOLUME] = {"a volume", "m3", UNITS(volume)},
    [HS_LENGTH] = {"a length", "m", UNITS(length)},
    [HS_PRESSURE] = {"a pressure", "Pa", UNITS(pressure)},
    [HS_HEAT_CAPACITY] = {"a heat capacity", "J/K", UNITS(heat_capacity)},
    [HS_RESISTANCE] = {"a thermal resistance", "K/W", UNITS(resistance)},
    [HS_CONDUCTANCE] = {"a thermal conductance", "W/K", UNITS(conductance)},
    [HS_DENSITY] = {"a density", "kg/m3", UNITS(density)},
    [HS_SPECIFIC_HEAT] = {"a specific heat", "J/(kg K)", UNITS(specific_heat)},
    [HS_VISCOSITY] = {"a viscosity", "Pa s", UNITS(viscosity)},
    [HS_COP] = {"a coefficient of performance", "1", UNITS(cop)},
};

const hs_unit_table *hs_unit_table_of(hs_quantity kind) {
    return &tables[kind];
}
