/* heatsoak lab: try faults in a browser. */
#include <time.h>

#include "cli/answer.h"
#include "cli/process.h"
#include "cli/study_input.h"
#include "lab/page.h"

static hs_status announce(hs_call *call, uint16_t port, hs_error *error) {
    char address[32];
    (void)snprintf(address, sizeof address, "http://127.0.0.1:%u/", port);
    if (call->json) {
        HS_TRY(hs_call_print_json(call, json_pack("{ss}", "url", address), error));
    } else {
        hs_terminal_put(&call->out, HS_NORMAL, "The lab is open at ");
        hs_terminal_line(&call->out, HS_STRONG, "%s", address);
        hs_terminal_line(&call->out, HS_FAINT, "Open that in a browser on this machine. Ctrl-C closes it.");
    }
    return hs_process_flush_output(error);
}

static hs_status serve(hs_call *call, hs_lab *lab, hs_error *error) {
    hs_http_server server = {
        .handle = hs_lab_answer, .context = lab, .port = (uint16_t)hs_call_number(call, "--port")};
    HS_TRY(hs_lab_make_page(lab, call->out.units, error));
    lab->control.interrupted = hs_process_catch_interrupt();
    HS_TRY(hs_http_start(&server, error));
    const hs_status status = announce(call, server.port, error);
    /* The signal may land on the server's thread, and so cannot be waited for here. */
    const struct timespec glance = {.tv_nsec = 50000000};
    while (status == HS_OK && !hs_is_interrupted(&lab->control)) {
        (void)nanosleep(&glance, NULL);
    }
    hs_http_stop(&server);
    return status;
}

static hs_status run(hs_call *call, hs_error *error) {
    if (hs_call_has(call, "SCENARIO")) {
        HS_TRY(hs_call_load_scenario(call, error));
    } else if (hs_call_has(call, "--set")) {
        return HS_REFUSE(error, "--set needs a SCENARIO to change");
    }
    const char *output = hs_call_text(call, "--output");
    if ((output != NULL) != hs_call_has(call, "--engine")) {
        return HS_REFUSE(
            error, "--output and --engine go together; tools/lab-page builds the engine, and gives both");
    }
    /* A browser may save a scenario anywhere. No file lies below this path, so all are named in full. */
    HS_SCOPED(hs_lab_close)
    hs_lab lab = {.most_wall_s = hs_call_number(call, "--time-limit"), .saved_as = "/dev/null/scenario.cfg"};
    HS_TRY(hs_lab_open(&lab, call->scenario, error));
    if (output == NULL) {
        return serve(call, &lab, error);
    }
    HS_TRY(hs_lab_write_page(&lab, call->out.units, hs_call_text(call, "--engine"), output, error));
    hs_call_mention_file(call, call->json ? NULL : output);
    return hs_call_print_file_json(call, output, error);
}

const hs_command hs_command_lab = {
    .name = "lab",
    .summary = "Try faults in a browser, with three guided lessons",
    .description =
        "Serves a page, to this machine only, on which the engine reruns as you move sliders and press "
        "fault buttons. The edited scenario can be saved as a file.",
    .examples = HS_WORDS("lab", "lab hall.cfg --port 8080"),
    .options = HS_OPTIONS(
        HS_OPTION("SCENARIO", .takes = HS_TAKES_INPUT, .help = "A scenario of your own, beside the lessons"),
        HS_OPTION("--port", .value = "N", .takes = HS_TAKES_COUNT, .most = 65535, .fallback = "0",
                  .help = "The port on 127.0.0.1; 0 takes any that is free"),
        HS_OPTION("--time-limit", .value = "DURATION", .takes = HS_TAKES_QUANTITY, .quantity = HS_DURATION,
                  .positive = true, .most = 3600, .fallback = "10s",
                  .help = "How long the engine may work on one rerun"),
        HS_OPTION_OUTPUT("FILE.html",
                         "Serve nothing, but write the lab as one file that any browser can run"),
        HS_OPTION("--engine", .value = "FILE.wasm", .takes = HS_TAKES_INPUT,
                  .help = "For --output: the engine in WebAssembly, as tools/lab-page builds it"),
        &hs_option_set, &hs_option_json, &hs_option_units),
    .run = run,
};
