#include "study/parallel.h"

#include <pthread.h>
#include <stdalign.h>
#include <string.h>

#include "base/arena.h"
#include "base/c_locale.h"
#include "base/numeric.h"
#include "base/threads.h"

/* How far the others may run ahead of one slow piece. */
enum { SLOTS_PER_THREAD = 256 };

typedef struct {
    const hs_map *map;
    const hs_run_control *control;
    size_t slot_count;
    size_t slot_size;
    char *results;

    hs_lock lock; /* guards all below */
    pthread_cond_t room;
    bool *ready;
    size_t started;
    size_t gathered;
    bool gathering;
    size_t end; /* the count, or the lowest index that has failed */
    hs_error error;
} queue;

static void *result_of(const queue *self, size_t index) {
    return self->results + index % self->slot_count * self->slot_size;
}

static void release(const queue *self, size_t index) {
    if (self->map->release != NULL) {
        self->map->release(result_of(self, index));
    }
}

static void note_failure(queue *self, size_t index, const hs_error *error) {
    if (index < self->end) {
        self->end = index;
        self->error = *error;
    }
    (void)pthread_cond_broadcast(&self->room);
}

static hs_status gather(const queue *self, size_t index, hs_error *error) {
    const hs_map *map = self->map;
    const hs_status status =
        map->gather != NULL ? map->gather(map->context, index, result_of(self, index), error) : HS_OK;
    release(self, index);
    hs_report_progress(self->control, (double)(index + 1) / (double)map->count);
    return status;
}

/* Whoever finishes a piece gathers all that are due, unless another thread is doing so. No thread then has to
   be woken for each result. Called with the lock held. */
static void gather_due(queue *self) {
    while (!self->gathering && self->gathered < self->end && self->ready[self->gathered % self->slot_count]) {
        const size_t index = self->gathered;
        self->gathering = true;
        HS_UNLOCK(&self->lock);
        hs_error error;
        const hs_status status = gather(self, index, &error);
        HS_LOCK(&self->lock);
        if (status != HS_OK) {
            note_failure(self, index, &error);
        }
        self->ready[index % self->slot_count] = false;
        self->gathered++;
        self->gathering = false;
        (void)pthread_cond_broadcast(&self->room);
    }
}

static hs_status work(const queue *self, size_t index, hs_error *error) {
    void *result = memset(result_of(self, index), 0, self->slot_size);
    HS_TRY(hs_check_interrupt(self->control, error));
    return self->map->work(self->map->context, index, result, error);
}

static void serve(void *context, size_t member, size_t members) {
    (void)member, (void)members;
    HS_USE_C_LOCALE();
    queue *self = context;
    HS_LOCK(&self->lock);
    while (self->started < self->end) {
        if (self->started - self->gathered == self->slot_count) {
            (void)pthread_cond_wait(&self->room, &self->lock);
            continue;
        }
        const size_t index = self->started++;
        HS_UNLOCK(&self->lock);
        hs_error error;
        const hs_status status = work(self, index, &error);
        HS_LOCK(&self->lock);
        if (status != HS_OK) {
            note_failure(self, index, &error);
        }
        self->ready[index % self->slot_count] = true;
        gather_due(self);
    }
    HS_UNLOCK(&self->lock);
}

hs_status hs_parallel_map(const hs_map *map, const hs_run_control *control, hs_error *error) {
    if (map->count == 0) {
        return HS_OK;
    }
    const size_t threads = hs_min_size(control->threads > 0 ? control->threads : 1, map->count);
    queue self = {.map = map,
                  .control = control,
                  .slot_count = hs_min_size(threads * SLOTS_PER_THREAD, map->count),
                  .slot_size = (map->result_size / alignof(max_align_t) + 1) * alignof(max_align_t),
                  .lock = HS_LOCK_INITIALISER,
                  .room = PTHREAD_COND_INITIALIZER,
                  .end = map->count};
    HS_SCOPED(hs_arena_free) hs_arena arena = {0};
    self.results = hs_arena_take(&arena, self.slot_count, self.slot_size);
    self.ready = HS_NEW(&arena, bool, self.slot_count);
    if (self.results == NULL || self.ready == NULL) {
        return HS_OUT_OF_MEMORY(error);
    }
    hs_team *team = hs_team_create(threads);
    hs_team_run(team, serve, &self);
    hs_team_free(team);
    for (size_t index = self.gathered; index < self.started; index++) {
        release(&self, index);
    }
    if (self.error.status != HS_OK) {
        *error = self.error;
    }
    return self.error.status;
}
