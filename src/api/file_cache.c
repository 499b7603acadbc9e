#include "api/file_cache.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/threads.h"
#include "io/cluster/cluster_files.h"
#include "io/data/data_files.h"
#include "io/data/shipped_weather.h"
#include "io/text_file.h"

typedef struct cached_file {
    struct cached_file *next;
    char *key; /* the path and all else that decides how it is read */
    char *path;
    hs_file_kind kind;
    hs_data_file file;
    hs_notes warnings;
} cached_file;

struct hs_file_cache {
    atomic_size_t users;
    hs_sources sources;
    hs_file_access access;
    hs_lock lock;
    cached_file *files;
    hs_file_cache *earlier; /* the one that a file was supplied to, to make this; otherwise NULL */
    hs_embedded_file supplied;
    hs_arena arena; /* holds that */
};

hs_file_cache *hs_file_cache_create(hs_sources *sources, hs_file_access access) {
    hs_file_cache *cache = calloc(1, sizeof *cache);
    if (cache == NULL) {
        hs_sources_free(sources);
        return NULL;
    }
    atomic_init(&cache->users, 1);
    cache->lock = (hs_lock)HS_LOCK_INITIALISER;
    cache->sources = *sources;
    cache->access = access;
    return cache;
}

hs_file_cache *hs_file_cache_share(hs_file_cache *cache) {
    atomic_fetch_add(&cache->users, 1);
    return cache;
}

static void free_entry(cached_file *entry) {
    switch (entry->kind) {
    case HS_FILE_WEATHER:
        hs_weather_free(&entry->file.weather);
        break;
    case HS_FILE_TRACE:
        hs_trace_free(&entry->file.trace);
        break;
    case HS_FILE_COLUMN:
        hs_series_free(&entry->file.column);
        break;
    case HS_FILE_MAP:
        hs_arena_free(&entry->file.map.arena);
        break;
    case HS_FILE_JOB_LOG:
        hs_arena_free(&entry->file.log.arena);
        break;
    case HS_FILE_GPU:
        break;
    }
    hs_notes_free(&entry->warnings);
    free(entry->key);
    free(entry->path);
    free(entry);
}

void hs_file_cache_release(hs_file_cache *cache) {
    if (cache == NULL || atomic_fetch_sub(&cache->users, 1) > 1) {
        return;
    }
    while (cache->files != NULL) {
        cached_file *entry = cache->files;
        cache->files = entry->next;
        free_entry(entry);
    }
    hs_sources_free(&cache->sources);
    hs_arena_free(&cache->arena);
    hs_file_cache_release(cache->earlier);
    free(cache);
}

const hs_sources *hs_file_cache_sources(const hs_file_cache *cache) {
    return cache->earlier != NULL ? hs_file_cache_sources(cache->earlier) : &cache->sources;
}

const hs_embedded_file *hs_file_cache_supplied(const hs_file_cache *cache, const char *name) {
    while (cache->earlier != NULL && strcmp(cache->supplied.name, name) != 0) {
        cache = cache->earlier;
    }
    return cache->earlier != NULL ? &cache->supplied : NULL;
}

hs_status hs_file_cache_supply(hs_file_cache **cache, const hs_embedded_file *file, hs_error *error) {
    hs_file_cache *made = hs_file_cache_create(&(hs_sources){0}, (*cache)->access);
    if (made == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    made->supplied = (hs_embedded_file){
        hs_arena_text(&made->arena, file->name),
        hs_arena_grow(&made->arena, file->text, file->size, file->size + 1, 1), file->size};
    if (made->supplied.name == NULL || made->supplied.text == NULL) {
        hs_file_cache_release(made);
        return HS_OUT_OF_MEMORY(error);
    }
    made->earlier = *cache;
    *cache = made;
    return HS_OK;
}

void hs_file_cache_warn_of_unread(const hs_file_cache *cache, hs_model *model) {
    for (; cache->earlier != NULL; cache = cache->earlier) {
        bool read = false;
        for (size_t i = 0; i < model->file_count; i++) {
            const hs_embedded_file *supplied = model->files[i]->supplied;
            read = read || (supplied != NULL && strcmp(supplied->name, cache->supplied.name) == 0);
        }
        if (!read) {
            hs_notes_add(
                &model->warnings,
                "%s was supplied from memory, but is not read, since no setting gives exactly that name",
                cache->supplied.name);
        }
    }
}

static const char *or_nothing(const char *text) {
    return text != NULL ? text : "";
}

static cached_file *describe(const hs_file_request *request) {
    const hs_file_hints *hints = request->hints;
    cached_file *entry = calloc(1, sizeof *entry);
    if (entry == NULL) {
        return NULL;
    }
    const char *name = hs_setting_string(request->name);
    entry->kind = request->kind;
    const char *shipped = request->kind == HS_FILE_WEATHER ? hs_shipped_weather_path(name) : NULL;
    entry->path =
        shipped != NULL ? strdup(shipped) : hs_origin_locate(*hs_setting_origin(request->name), name);
    entry->file.path = entry->path;
    hs_text key = {0};
    hs_text_add(&key, "%d %d %a %zu %a %d %a %s", request->kind, request->quantity, hints->interval_s,
                hints->channels, hints->longest_gap_s, hints->has_altitude, hints->altitude_m,
                or_nothing(entry->path));
#define ADD_TO_KEY(name, option) hs_text_add(&key, "\n%s", or_nothing(hints->name));
    HS_TEXT_HINTS(ADD_TO_KEY)
#undef ADD_TO_KEY
    entry->key = key.data;
    if (entry->path == NULL || key.cut) {
        free_entry(entry);
        return NULL;
    }
    return entry;
}

static hs_status read_file(cached_file *entry, const hs_file_request *request, hs_error *error) {
    const hs_file_hints *hints = request->hints;
    switch (request->kind) {
    case HS_FILE_WEATHER:
        return hs_weather_read(entry->path, hints, &entry->file.weather, &entry->warnings, error);
    case HS_FILE_TRACE:
        return hs_trace_read(entry->path, hints, &entry->file.trace, &entry->warnings, error);
    case HS_FILE_MAP:
        return hs_host_map_read(entry->path, hints, &entry->file.map, NULL, &entry->warnings, error);
    case HS_FILE_GPU:
        return hs_gpu_limits_read(entry->path, &entry->file.gpu, &entry->warnings, error);
    case HS_FILE_JOB_LOG:
        return hs_job_log_read(entry->path, &entry->file.log, NULL, &entry->warnings, error);
    default:
        return hs_column_read(entry->path, hints, request->quantity, &entry->file.column, &entry->warnings,
                              error);
    }
}

/* Replaces `*entry` with its twin in the cache, or else reads it in. */
static hs_status find_or_read(hs_file_cache *cache, cached_file **entry, const hs_file_request *request,
                              hs_error *error) {
    (*entry)->file.supplied = hs_file_cache_supplied(cache, hs_setting_string(request->name));
    for (cached_file *known = cache->files; known != NULL; known = known->next) {
        if (strcmp(known->key, (*entry)->key) == 0 && known->file.supplied == (*entry)->file.supplied) {
            free_entry(*entry);
            *entry = known;
            return HS_OK;
        }
    }
    hs_input_substitute((*entry)->file.supplied);
    const hs_status status = read_file(*entry, request, error);
    hs_input_substitute(NULL);
    if (status != HS_OK) {
        free_entry(*entry);
        return status;
    }
    (*entry)->next = cache->files;
    cache->files = *entry;
    return HS_OK;
}

static hs_status open_file(void *context, const hs_file_request *request, const hs_data_file **file,
                           hs_notes *warnings, hs_error *error) {
    hs_file_cache *cache = context;
    if (cache->access == HS_FILES_FORBIDDEN) {
        return HS_REFUSE(error, "this scenario may name no file");
    }
    cached_file *entry = describe(request);
    if (entry == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    HS_LOCK(&cache->lock);
    const hs_status status = find_or_read(cache, &entry, request, error);
    HS_UNLOCK(&cache->lock);
    if (status == HS_OK) {
        *file = &entry->file;
        hs_notes_add_all(warnings, &entry->warnings);
    }
    return status;
}

hs_file_source hs_file_cache_files(hs_file_cache *cache) {
    return (hs_file_source){open_file, cache};
}
