/* What a scenario's copies and simulations share, across threads: its text, and each data file, read once. */
#ifndef HS_API_FILE_CACHE_H
#define HS_API_FILE_CACHE_H

#include "api/scenario.h"

/* Takes over `sources`, even if it fails. NULL when memory runs out. */
hs_file_cache *hs_file_cache_create(hs_sources *sources, hs_file_access access);
hs_file_cache *hs_file_cache_share(hs_file_cache *cache);
void hs_file_cache_release(hs_file_cache *cache);

/* Replaces `*cache` with one that reads a copy of the file wherever a setting gives its name. Those who share
 * the old one see no change. */
hs_status hs_file_cache_supply(hs_file_cache **cache, const hs_embedded_file *file, hs_error *error);
const hs_embedded_file *hs_file_cache_supplied(const hs_file_cache *cache, const char *name);
void hs_file_cache_warn_of_unread(const hs_file_cache *cache, hs_model *model);

const hs_sources *hs_file_cache_sources(const hs_file_cache *cache);
hs_file_source hs_file_cache_files(hs_file_cache *cache);

#endif
