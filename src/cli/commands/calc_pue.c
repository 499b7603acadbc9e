#include "cli/commands/calc.h"
#include "cli/file_hints.h"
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

static hs_status count_bins(hs_call *call, const hs_screening *site, hs_screening_hours *hours,
                            hs_error *error) {
    const hs_file_hints hints = hs_call_file_hints(call);
    hs_bins bins;
    HS_TRY(hs_bins_read(hs_call_text(call, "--bins"), &hints, &bins, &call->warnings, error));
    for (size_t i = 0; i < bins.count; i++) {
        hs_screening_add(site, bins.dry_bulb_C[i], bins.hours[i], hours);
    }
    hs_bins_free(&bins);
    return HS_OK;
}

static hs_status count_weather(hs_call *call, const hs_screening *site, hs_screening_hours *hours,
                               hs_error *error) {
    const hs_file_hints hints = hs_call_file_hints(call);
    hs_weather weather;
    HS_TRY(hs_weather_read(hs_call_text(call, "--weather"), &hints, &weather, &call->warnings, error));
    for (size_t i = 0; i < weather.count; i++) {
        hs_screening_add(site, weather.air[i].dry_bulb_C, weather.interval_s / 3600, hours);
    }
    if (!weather.whole_year) {
        hs_notes_add(&call->warnings, "the weather is not one whole year, so this is not an annual PUE");
    }
    hs_weather_free(&weather);
    return HS_OK;
}

static hs_status count_hours(hs_calc *calc, const hs_screening *site, hs_screening_hours *hours,
                             hs_error *error) {
    hs_call *call = calc->call;
    const char *bins = hs_call_text(call, "--bins");
    const char *weather = hs_call_text(call, "--weather");
    if ((bins != NULL) + (weather != NULL) + hs_call_has(call, "--dry-bulb") != 1) {
        return HS_REFUSE(error, "give one of --bins, --weather and --dry-bulb");
    }
    const char *source = "one hour at dry_bulb";
    if (bins != NULL) {
        HS_TRY(count_bins(call, site, hours, error));
        source = bins;
    } else if (weather != NULL) {
        HS_TRY(count_weather(call, site, hours, error));
        source = weather;
    } else {
        hs_screening_add(site, hs_calc_option(calc, "--dry-bulb"), 1, hours);
    }
    hs_worksheet_given(&calc->sheet, "hours", HS_PLAIN, hours->all, source);
    hs_worksheet_given(&calc->sheet, "liquid_chiller_hours", HS_PLAIN, hours->liquid_on_chillers,
                       "dry-bulb + approach is above supply");
    hs_worksheet_given(&calc->sheet, "air_chiller_hours", HS_PLAIN, hours->air_on_chillers,
                       "dry-bulb is above economiser_limit");
    return HS_OK;
}

static void write_working(hs_worksheet *sheet, const hs_screening_result *sum) {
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
    hs_screening_hours hours = {0};
    HS_TRY(count_hours(&calc, &site, &hours, error));
    if (site.it_W > site.design_it_W) {
        hs_notes_add(&call->warnings, "--it is above --design-it");
    }
    const hs_screening_result sum = hs_screening_sum(&site, &hours);
    write_working(&calc.sheet, &sum);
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
    HS_FILE_HINT_OPTIONS,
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
