#include "present/reference/reference.h"

#include <stdlib.h>

#include "cli/call.h"

static const char *const page_names[] = {"settings", "presets", "units", "signals", "limits", NULL};
static void (*const page_makers[])(hs_text *) = {hs_reference_settings, hs_reference_presets,
                                                 hs_reference_units, hs_reference_signals,
                                                 hs_reference_limits};

static hs_status print_page(hs_call *call, hs_error *error) {
    hs_text page = {0};
    page_makers[(size_t)hs_call_number(call, "PAGE")](&page);
    if (!page.cut) {
        (void)fputs(page.data, call->out.stream);
    }
    free(page.data);
    return page.cut ? HS_OUT_OF_MEMORY(error) : HS_OK;
}

const hs_command hs_command_reference = {
    .name = "reference",
    .summary = "Print a page of the reference, in Markdown",
    .examples = HS_WORDS("reference settings | grep restart", "reference presets"),
    .options = HS_OPTIONS(HS_OPTION("PAGE", .takes = HS_TAKES_CHOICE, .choices = page_names,
                                    .fallback = "settings", .help = "The page to print")),
    .run = print_page,
};
