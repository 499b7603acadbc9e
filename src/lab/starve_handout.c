/* The starved-plate lesson as a page. */
#include "lab/starve_lesson.h"
#include "present/page.h"

static json_t *wording_json(const hs_starve_study *study, hs_unit_system units) {
    return json_pack("{soso}", "lesson", hs_starve_lesson(study, units), "exercises",
                     hs_starve_exercises(study, units));
}

hs_status hs_write_starve_handout(const hs_starve_study *study, hs_unit_system units, const char *path,
                                  hs_error *error) {
    static const char *const files[] = {"starve.css", "starve.js", NULL};
    const hs_starved_plate *plate = &study->asked.plate;
    json_t *data =
        json_pack("{sosososfsf}", "study", hs_starve_json(study), "si", wording_json(study, HS_UNITS_SI),
                  "us", wording_json(study, HS_UNITS_US), "supply_C", plate->supply_C, "plate_C",
                  plate->supply_C + plate->power_W * plate->plate_K_W);
    const hs_page page = {HS_STARVE_TITLE, files, data, units};
    const hs_status status = data != NULL ? hs_page_write(&page, path, error) : HS_OUT_OF_MEMORY(error);
    json_decref(data);
    return status;
}
