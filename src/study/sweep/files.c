#include "study/sweep/files.h"

#include <stdlib.h>
#include <string.h>

/* `*latest` saves visiting a file again for each of a run of cases. */
static hs_status visit_varied(hs_path_visitor *visit, void *context, const hs_variable *variable,
                              const char *name, const char **latest, hs_error *error) {
    if (variable->parameter->type != HS_TYPE_FILE || name == NULL || strcmp(name, *latest) == 0) {
        return HS_OK;
    }
    *latest = name;
    char *path = hs_origin_locate(variable->origin, name);
    const hs_status status = path != NULL ? visit(context, path, error) : HS_OUT_OF_MEMORY(error);
    free(path);
    return status;
}

hs_status hs_sweep_visit_files(const hs_sweep_plan *plan, hs_path_visitor *visit, void *context,
                               hs_error *error) {
    const char *latest = "";
    for (size_t i = 0; i < plan->model->file_count; i++) {
        HS_TRY(visit(context, plan->model->files[i]->path, error));
    }
    HS_TRY(plan->list_path != NULL ? visit(context, plan->list_path, error) : HS_OK);
    for (size_t i = 0; i < plan->list.variable_count; i++) {
        for (const hs_listed_case *each = plan->list.cases; each < plan->list.cases + plan->list.count;
             each++) {
            HS_TRY(
                visit_varied(visit, context, &plan->list.variables[i], each->values[i].text, &latest, error));
        }
    }
    for (const hs_axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        for (size_t i = 0; axis->values != NULL && i < axis->count; i++) {
            HS_TRY(visit_varied(visit, context, &axis->variable, axis->values[i].text, &latest, error));
        }
    }
    return HS_OK;
}
