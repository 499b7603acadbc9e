/* heatsoak init: a commented scenario to start from. */
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file_path.h"
#include "cli/call.h"
#include "io/json/json.h"
#include "io/output_file.h"
#include "present/terminal/grid.h"

extern const hs_embedded hs_template_files;

/* Its file's name without ".cfg". */
static const char *name_of(hs_call *call, const hs_embedded_file *file) {
    const char *name = hs_arena_format(&call->arena, "%.*s", (int)hs_stem_length(file->name), file->name);
    return name != NULL ? name : file->name;
}

static const char *title_of(hs_call *call, const hs_embedded_file *file) {
    static const char start[] = "\ntitle = \"";
    const char *line = strstr(file->text, start);
    char *title = line != NULL ? hs_arena_text(&call->arena, line + strlen(start)) : NULL;
    if (title == NULL) {
        return "";
    }
    title[strcspn(title, "\"")] = '\0';
    return title;
}

static hs_status list_templates(hs_call *call, hs_error *error) {
    hs_grid grid = {.align = "ll"};
    json_t *titles = call->json ? json_object() : NULL;
    for (size_t i = 0; i < hs_template_files.count; i++) {
        const hs_embedded_file *file = &hs_template_files.files[i];
        if (call->json) {
            hs_json_set_text(titles, name_of(call, file), title_of(call, file));
        } else {
            HS_GRID_ROW(&grid, name_of(call, file), title_of(call, file));
        }
    }
    if (call->json) {
        return hs_call_print_json(call, json_pack("{so}", "templates", titles), error);
    }
    hs_terminal_line(&call->out, HS_STRONG, "Templates");
    hs_grid_flush(&grid, &call->out);
    hs_terminal_break(&call->out);
    hs_terminal_line(&call->out, HS_FAINT, "To start from one: heatsoak init hall -o my-hall.cfg");
    return HS_OK;
}

static hs_status find_template(hs_call *call, const char *typed, const hs_embedded_file **found,
                               hs_error *error) {
    const char *wanted = strcmp(typed, "hall") == 0 ? "hall-24mw" : typed;
    hs_guess guess = {.word = typed};
    hs_guess_offer(&guess, "hall");
    for (size_t i = 0; i < hs_template_files.count; i++) {
        *found = &hs_template_files.files[i];
        const char *name = name_of(call, *found);
        if (strcmp(wanted, name) == 0 || strcmp(wanted, (*found)->name) == 0) {
            return HS_OK;
        }
        hs_guess_offer(&guess, name);
    }
    if (guess.best != NULL) {
        return HS_REFUSE(error, "there is no template \"%s\"; did you mean \"%s\"?", typed, guess.best);
    }
    return HS_REFUSE(error, "there is no template \"%s\"; \"heatsoak init\" lists them", typed);
}

static hs_status save(const hs_call *call, const hs_embedded_file *file, const char *path, hs_error *error) {
    struct stat earlier;
    if (stat(path, &earlier) == 0 && S_ISREG(earlier.st_mode)) {
        return HS_REFUSE(error, "%s exists already; choose another name, or remove it", path);
    }
    HS_TRY(hs_output_write(path, file->text, file->size, error));
    hs_terminal_line(&call->err, HS_FAINT, "Wrote %s", path);
    return HS_OK;
}

static hs_status give_template(hs_call *call, hs_error *error) {
    const char *typed = hs_call_text(call, "TEMPLATE");
    const char *path = hs_call_text(call, "--output");
    if (typed == NULL) {
        return path == NULL ? list_templates(call, error)
                            : HS_REFUSE(error, "name a template to write; \"heatsoak init\" lists them");
    }
    const hs_embedded_file *file = NULL;
    HS_TRY(find_template(call, typed, &file, error));
    if (path != NULL) {
        HS_TRY(save(call, file, path, error));
    }
    if (call->json) {
        return hs_call_print_json(call,
                                  json_pack("{ssssss}", "template", name_of(call, file), "title",
                                            title_of(call, file), "text", file->text),
                                  error);
    }
    if (path == NULL) {
        (void)fputs(file->text, call->out.stream);
    }
    return HS_OK;
}

const hs_command hs_command_init = {
    .name = "init",
    .summary = "Print a commented scenario to start from",
    .description =
        "Begin with hall (pods and plant together), pod (one pod on fixed facility water) or plant (one loop "
        "with chillers and a tank).",
    .examples = HS_WORDS("init", "init hall -o my-hall.cfg", "init pod > my-pod.cfg"),
    .options = HS_OPTIONS(HS_OPTION("TEMPLATE", .help = "The template; without one, they are listed"),
                          HS_OPTION_OUTPUT("FILE.cfg", "Write it to a new file"), &hs_option_json),
    .run = give_template,
};
