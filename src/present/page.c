#include "present/page.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/unit_table.h"
#include "io/json/json.h"
#include "io/output_file.h"

extern const hs_embedded hs_web_files;

static const char *const shared_files[] = {
    "page.css",  "chart.min.js", "dom.js",    "address.js",   "units.js", "colours.js", "axis.js",
    "figure.js", "charts.js",    "boards.js", "schematic.js", "page.js",  "sheet.js",   NULL};

static const char *web_file(const char *name) {
    const hs_embedded_file *file = hs_embedded_find(&hs_web_files, name);
    assert(file != NULL);
    return file->text;
}

static json_t *shown_units_json(const hs_unit_table *table) {
    json_t *json = json_array();
    for (const hs_unit *unit = table->units; unit < table->units + table->unit_count; unit++) {
        if (unit->shown != 0) {
            (void)json_array_append_new(
                json,
                json_pack("{s:s, s:f, s:f, s:f, s:f, s:b, s:b}", "name", unit->spellings[0], "times",
                          unit->times, "per", unit->per, "zero", unit->zero, "from", unit->shown_from, "si",
                          (int)(unit->shown & HS_SHOWN_SI), "us", (int)(unit->shown & HS_SHOWN_US)));
        }
    }
    return json;
}

/* The caller frees the text, which is NULL when memory runs out. */
static char *data_text(const hs_page *page) {
    json_t *units = json_object();
    for (hs_quantity kind = 0; kind < HS_QUANTITY_KINDS; kind++) {
        hs_json_set(units, hs_quantity_unit(kind), shown_units_json(hs_unit_table_of(kind)));
    }
    json_t *json = json_pack("{s:o, s:s, s:O?}", "units", units, "system",
                             page->units == HS_UNITS_US ? "us" : "si", "data", page->data);
    char *text = json != NULL ? hs_json_write(json, JSON_COMPACT) : NULL;
    json_decref(json);
    return text;
}

/* Adds `text`, with each of the `special` characters written by `format` from its code. */
static void add_escaped(hs_text *html, const char *text, const char *special, const char *format) {
    while (*text != '\0') {
        const size_t plain = strcspn(text, special);
        hs_text_add(html, "%.*s", (int)plain, text);
        text += plain;
        if (*text != '\0') {
            hs_text_add(html, format, (unsigned)*text++);
        }
    }
}

static void add_files(hs_text *html, const hs_page *page, const char *extension, const char *format) {
    const char *const *lists[] = {shared_files, page->files};
    for (size_t i = 0; i < 2; i++) {
        for (const char *const *name = lists[i]; *name != NULL; name++) {
            if (strcmp(strrchr(*name, '.'), extension) == 0) {
                hs_text_add(html, format, web_file(*name));
            }
        }
    }
}

hs_status hs_page_make(const hs_page *page, char **html, hs_error *error) {
    json_auto_t *title = hs_json_text(page->title != NULL ? page->title : "heatsoak"); /* now valid UTF-8 */
    char *data = data_text(page);
    hs_text text = {.cut = data == NULL || title == NULL};
    if (!text.cut) {
        hs_text_add(&text, "%s<title>", web_file("head.html"));
        add_escaped(&text, json_string_value(title), "<>&", "&#%u;");
        hs_text_add(&text, "</title>\n");
        add_files(&text, page, ".css", "<style>\n%s</style>\n");
        hs_text_add(&text, "</head>\n<body>\n<noscript>This page draws itself with JavaScript. It needs no "
                           "network.</noscript>\n<script type=\"application/json\" id=\"page-data\">");
        add_escaped(&text, data, "<", "\\u%04x"); /* so that no string can end the script element */
        hs_text_add(&text, "</script>\n");
        add_files(&text, page, ".js", "<script>\n%s\n</script>\n");
        hs_text_add(&text, "</body>\n</html>\n");
    }
    free(data);
    free(text.cut ? text.data : NULL);
    *html = text.cut ? NULL : text.data;
    return text.cut ? HS_OUT_OF_MEMORY(error) : HS_OK;
}

hs_status hs_page_write(const hs_page *page, const char *path, hs_error *error) {
    char *html = NULL;
    HS_TRY(hs_page_make(page, &html, error));
    const hs_status status = hs_output_write(path, html, strlen(html), error);
    free(html);
    return status;
}
