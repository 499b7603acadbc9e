#include "cli/commands/calc/calculator.h"
#include "study/calc/screening.h"

static hs_screening read_site(hs_calc *calc) {
    hs_screening site = {0};
    site.it_W = hs_calc_option(calc, "--it");
    site.design_it_W = hs_calc_option_or(calc, "--design-it", site.it_W, "as it");
    site.ups_efficiency = hs_calc_option(calc, "--ups-efficiency");
    site.distribution_loss = hs_calc_option(calc, "--distribution-loss");
    site.capture = hs_calc_option(calc, "--capture");
    site.pump_share = hs_calc_option(calc, "--pump-share");
    site.fan_share = hs_calc_option(calc, "--fan-share");
    site.air_handler_share = hs_calc_option(calc, "--air-handler-share");
    site.fixed_share = hs_calc_option(calc, "--fixed-share");
    site.cop = hs_calc_option(calc, "--cop");
    site.supply_C = hs_calc_option(calc, "--supply");
    site.approach_K = hs_calc_option(calc, "--approach");
    site.economiser_limit_C = hs_calc_option(calc, "--economiser-limit");
    return site;
}

static void write_working(hs_worksheet *sheet, const char *file, const hs_screening_result *sum) {
    hs_worksheet_given(sheet, "hours", HS_PLAIN, sum->hours, file != NULL ? file : "one hour at dry_bulb");
    hs_worksheet_given(sheet, "liquid_chiller_hours", HS_PLAIN, sum->liquid_chiller_hours,
                       "dry-bulb + approach is above supply");
    hs_worksheet_given(sheet, "air_chiller_hours", HS_PLAIN, sum->air_chiller_hours,
                       "dry-bulb is above economiser_limit");
    hs_worksheet_step(sheet, "electrical_loss", HS_POWER, sum->electrical_loss_W,
                      "it * (1 / ups_efficiency - 1 + distribution_loss)");
    hs_worksheet_step(sheet, "liquid_heat", HS_POWER, sum->liquid_heat_W, "(it + electrical_loss) * capture");
    hs_worksheet_step(sheet, "air_heat", HS_POWER, sum->air_heat_W, "it + electrical_loss - liquid_heat");
    hs_worksheet_step(sheet, "pump_power", HS_POWER, sum->pump_W, "pump_share * liquid_heat");
    hs_worksheet_step(sheet, "fan_power", HS_POWER, sum->fan_W, "fan_share * (liquid_heat + air_heat)");
    hs_worksheet_step(sheet, "air_handler_power", HS_POWER, sum->air_handler_W,
                      "air_handler_share * air_heat");
    hs_worksheet_step(sheet, "chiller_power", HS_POWER, sum->chiller_W,
                      "(liquid_heat * liquid_chiller_hours + air_heat * air_chiller_hours) / (hours * cop)");
    hs_worksheet_step(sheet, "fixed_load", HS_POWER, sum->fixed_W, "fixed_share * design_it");
    hs_worksheet_step(
        sheet, "overhead", HS_POWER, sum->overhead_W,
        "electrical_loss + pump_power + fan_power + air_handler_power + chiller_power + fixed_load");
    hs_worksheet_step(sheet, "facility_energy", HS_ENERGY, sum->facility_J, "(it + overhead) * hours * 1 h");
    hs_worksheet_step(sheet, "pue", HS_PLAIN, sum->pue, "1 + overhead / it");
}

static hs_status run(hs_call *call, hs_error *error) {
    hs_calc calc = {.call = call};
    const hs_screening site = read_site(&calc);
    if (hs_call_has(call, "--bins") + hs_call_has(call, "--weather") + hs_call_has(call, "--dry-bulb") != 1) {
        return HS_REFUSE(error, "give one of --bins, --weather and --dry-bulb");
    }
    const hs_screening_climate climate = {hs_call_text(call, "--bins"), hs_call_text(call, "--weather"),
                                          hs_calc_option(&calc, "--dry-bulb"), hs_call_file_hints(call)};
    hs_screening_result sum;
    HS_TRY(hs_screen_pue(&site, &climate, &sum, &call->warnings, error));
    if (site.it_W > site.design_it_W) {
        hs_notes_add(&call->warnings, "--it is above --design-it");
    }
    write_working(&calc.sheet, climate.bins != NULL ? climate.bins : climate.weather, &sum);
    return hs_calc_finish(&calc, error, "The screening PUE is %.4f: a mean overhead of %s on %s of IT load.",
                          sum.pue, hs_calc_show(&calc, HS_POWER, sum.overhead_W).text,
                          hs_calc_show(&calc, HS_POWER, site.it_W).text);
}

static const hs_option *const OPTIONS[] = {
    HS_CALC_POWER("--it", .required = true, .help = "The IT load"),
    HS_OPTION("--bins", .value = "FILE", .takes = HS_TAKES_INPUT,
              .help = "A table of dry-bulb temperatures and their hours"),
    HS_OPTION("--weather", .value = "FILE", .takes = HS_TAKES_INPUT, .help = "A weather file"),
    HS_CALC_TEMPERATURE("--dry-bulb", .help = "One outdoor temperature"),
    HS_CALC_POWER("--design-it", .help = "The IT load that the hall was built for, if it is not full"),
    HS_CALC_SHARE("--ups-efficiency", .positive = true, .fallback = "0.96", .help = "About 0.99 in eco mode"),
    HS_CALC_SHARE("--distribution-loss", .fallback = "0.02",
                  .help = "Loss in transformers and cables, as a share of the IT load"),
    HS_CALC_SHARE("--capture", .fallback = "0.8", .help = "The share of all heat that goes to liquid"),
    HS_CALC_SHARE("--pump-share", .fallback = "0.015",
                  .help = "Pump power, as a share of the heat to liquid"),
    HS_CALC_SHARE("--fan-share", .fallback = "0.02", .help = "Outdoor fan power, as a share of all heat"),
    HS_CALC_SHARE("--air-handler-share", .fallback = "0.06",
                  .help = "Air handler power, as a share of the heat to air"),
    HS_CALC_SHARE("--fixed-share", .fallback = "0.004",
                  .help = "Lights and controls, as a share of the design IT load"),
    HS_CALC_OPTION("--cop", "NUMBER", HS_PLAIN, .positive = true, .fallback = "6",
                   .help = "The chillers' heat removed over power drawn"),
    HS_CALC_TEMPERATURE("--supply", .fallback = "32C", .help = "The warm loop's supply"),
    HS_CALC_DIFFERENCE("--approach", .fallback = "6K",
                       .help = "The dry coolers' leaving water minus the dry-bulb"),
    HS_CALC_TEMPERATURE("--economiser-limit", .fallback = "12C",
                        .help = "The dry-bulb above which the heat to air needs chillers"),
    HS_WEATHER_HINT_OPTIONS,
    &hs_option_units,
    &hs_option_json,
    NULL,
};

const hs_command hs_calc_pue = {
    .name = "pue",
    .summary = "Screen a site's PUE from temperature bins or a weather file",
    .description = "Each overhead is a fixed share of the heat that it serves, and a chiller is either off "
                   "or carries its whole loop. The defaults are illustrative.",
    .examples =
        HS_WORDS("calc pue --it 20MW --dry-bulb 30C", "calc pue --it 20MW --weather site.epw --supply 25C"),
    .options = OPTIONS,
    .run = run,
};
