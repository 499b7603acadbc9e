/* One HTML page that needs no other file, put together from those in src/present/web.

   Every page gets page.css, Chart.js and the shared scripts: dom, address, units, colours, axis, figure,
   charts, schematic, page and sheet, each of which says at its top how it is used. A page's own script is
   then as short as

       Page.start(() => Sheet.draw(Sheet.of(Page.data), {Charts: () => Charts.grid(...)})); */
#ifndef HS_PRESENT_PAGE_H
#define HS_PRESENT_PAGE_H

#include <jansson.h>

#include "base/units.h"

typedef struct {
    const char *title;
    const char *const *files; /* its own .css and .js, in order; ends in NULL */
    json_t *data;             /* becomes Page.data */
    hs_unit_system units;     /* until the reader switches */
} hs_page;

/* The caller frees `html`. */
hs_status hs_page_make(const hs_page *page, char **html, hs_error *error);

hs_status hs_page_write(const hs_page *page, const char *path, hs_error *error);

#endif
