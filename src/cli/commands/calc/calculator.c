#include "cli/commands/calc/calculator.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_NAME = 32 };

static double enter(hs_calc *calc, const char *name, double value, const char *remark) {
    const hs_option *option = hs_command_option(calc->call->command, name);
    char key[LONGEST_NAME];
    (void)snprintf(key, sizeof key, "%s", name + strlen("--"));
    for (char *dash = key; (dash = strchr(dash, '-')) != NULL;) {
        *dash = '_';
    }
    if (!isnan(value)) {
        hs_worksheet_given(&calc->sheet, key, option->quantity, value, remark)->is_count =
            option->takes == HS_TAKES_COUNT;
    }
    return value;
}

double hs_calc_option(hs_calc *calc, const char *option) {
    return hs_calc_option_or(calc, option, hs_call_number(calc->call, option), "assumed");
}

double hs_calc_option_or(hs_calc *calc, const char *option, double otherwise, const char *remark) {
    return hs_call_has(calc->call, option) ? enter(calc, option, hs_call_number(calc->call, option), NULL)
                                           : enter(calc, option, otherwise, remark);
}

hs_status hs_calc_coolant(const hs_calc *calc, const char *option, hs_fluid *coolant, hs_error *error) {
    if (hs_fluid_find(hs_call_text(calc->call, option), coolant, error) != HS_OK) {
        return hs_error_prefix(error, "%s: ", option);
    }
    return HS_OK;
}

hs_shown hs_calc_show(const hs_calc *calc, hs_quantity kind, double value) {
    return hs_show(kind, value, calc->call->json ? HS_UNITS_SI : calc->call->out.units);
}

void hs_calc_properties(hs_calc *calc, const char *prefix, const char *option, const hs_fluid *coolant,
                        const hs_heat_balance *balance) {
    const char *coolant_name = hs_call_text(calc->call, option);
    const char *remark =
        hs_arena_format(&calc->call->arena, "%s at %s", coolant_name,
                        hs_calc_show(calc, HS_TEMPERATURE, balance->supply_C + balance->delta_t_K / 2).text);
    char name[LONGEST_NAME];
    (void)snprintf(name, sizeof name, "%sdensity", prefix);
    hs_worksheet_given(&calc->sheet, name, HS_DENSITY, balance->properties.density_kg_m3, remark);
    (void)snprintf(name, sizeof name, "%sspecific_heat", prefix);
    hs_worksheet_given(&calc->sheet, name, HS_SPECIFIC_HEAT, balance->properties.specific_heat_J_kg_K,
                       remark);

    if (balance->supply_C < coolant->freezing_C) {
        hs_notes_add(&calc->call->warnings, "%s freezes at %s, which is above the supply temperature",
                     coolant_name, hs_calc_show(calc, HS_TEMPERATURE, coolant->freezing_C).text);
    }
    if (balance->supply_C + balance->delta_t_K > coolant->boiling_C) {
        hs_notes_add(&calc->call->warnings,
                     "%s boils at %s unless pressurised, which is below the return temperature", coolant_name,
                     hs_calc_show(calc, HS_TEMPERATURE, coolant->boiling_C).text);
    }
}

hs_status hs_calc_finish(hs_calc *calc, hs_error *error, const char *answer, ...) {
    const hs_status status = hs_worksheet_check(&calc->sheet, error);
    if (status == HS_OK && calc->call->json) {
        json_t *object = hs_worksheet_json(&calc->sheet);
        (void)json_object_update_new(object, calc->extra_json);
        return hs_call_print_json(calc->call, object, error);
    }
    json_decref(calc->extra_json);
    HS_TRY(status);

    char buffer[HS_MESSAGE_SIZE];
    hs_text text = hs_text_in(buffer, sizeof buffer);
    va_list arguments;
    va_start(arguments, answer);
    hs_text_add_list(&text, answer, arguments);
    va_end(arguments);
    hs_worksheet_print(&calc->sheet, &calc->call->out);
    hs_terminal_break(&calc->call->out);
    hs_terminal_wrap(&calc->call->out, calc->answer_style == HS_NORMAL ? HS_STRONG : calc->answer_style, 0,
                     buffer);
    return HS_OK;
}
