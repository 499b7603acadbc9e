/* The reference pages, in Markdown, made from the tables that the program itself reads. */
#ifndef HS_PRESENT_REFERENCE_REFERENCE_H
#define HS_PRESENT_REFERENCE_REFERENCE_H

#include "base/text.h"

/* Each adds a whole page. */
void hs_reference_settings(hs_text *page);
void hs_reference_presets(hs_text *page);
void hs_reference_units(hs_text *page);
void hs_reference_signals(hs_text *page);
void hs_reference_limits(hs_text *page);

/* Adds the heading, and a mark that the page is not to be edited. */
void hs_reference_begin(hs_text *page, const char *title);

/* Adds text that is safe inside a table's cell. */
void hs_reference_add_cell(hs_text *page, const char *text);

#endif
