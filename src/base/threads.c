#include "base/threads.h"

#ifdef HS_NO_THREADS

hs_team *hs_team_create(size_t threads) {
    (void)threads;
    return NULL;
}

void hs_team_free(hs_team *team) {
    (void)team;
}

void hs_team_run(hs_team *team, hs_team_task *task, void *context) {
    (void)team;
    task(context, 0, 1);
}

#else

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A step's tasks come microseconds apart, and waking a thread takes tens of them. So one that waits keeps
   looking for about a millisecond, giving way to any other thread that wants its core, before it sleeps. */
enum { LOOKS_BETWEEN_YIELDS = 1024, LOOKS_BEFORE_SLEEP = 1 << 20 };

struct hs_team {
    size_t size;
    hs_team_task *task; /* NULL ends the threads */
    void *context;
    atomic_size_t joined;
    atomic_size_t started;  /* tasks */
    atomic_size_t finished; /* tasks, summed over all but the caller's thread */
    atomic_size_t sleepers;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t threads[];
};

static void wait_for(hs_team *team, const atomic_size_t *counter, size_t value) {
    for (size_t look = 1; look < LOOKS_BEFORE_SLEEP; look++) {
        if (atomic_load(counter) >= value) {
            return;
        }
        if (look % LOOKS_BETWEEN_YIELDS == 0) {
            (void)sched_yield();
        }
    }
    HS_LOCK(&team->lock);
    atomic_fetch_add(&team->sleepers, 1);
    while (atomic_load(counter) < value) {
        (void)pthread_cond_wait(&team->changed, &team->lock);
    }
    atomic_fetch_sub(&team->sleepers, 1);
    HS_UNLOCK(&team->lock);
}

static size_t count_up(hs_team *team, atomic_size_t *counter) {
    const size_t value = atomic_fetch_add(counter, 1) + 1;
    if (atomic_load(&team->sleepers) > 0) {
        HS_LOCK(&team->lock);
        (void)pthread_cond_broadcast(&team->changed);
        HS_UNLOCK(&team->lock);
    }
    return value;
}

static void *serve(void *context) {
    hs_team *team = context;
    const size_t member = atomic_fetch_add(&team->joined, 1) + 1;
    for (size_t task = 1;; task++) {
        wait_for(team, &team->started, task);
        if (team->task == NULL) {
            return NULL;
        }
        team->task(team->context, member, team->size);
        (void)count_up(team, &team->finished);
    }
}

hs_team *hs_team_create(size_t threads) {
    hs_team *team = threads > 1 ? malloc(sizeof *team + (threads - 1) * sizeof(pthread_t)) : NULL;
    if (team == NULL) {
        return NULL;
    }
    *team = (hs_team){.size = 1, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    while (team->size < threads && pthread_create(&team->threads[team->size - 1], NULL, serve, team) == 0) {
        team->size++;
    }
    return team;
}

void hs_team_free(hs_team *team) {
    if (team != NULL) {
        team->task = NULL;
        (void)count_up(team, &team->started);
        for (size_t i = 0; i + 1 < team->size; i++) {
            (void)pthread_join(team->threads[i], NULL);
        }
        free(team);
    }
}

void hs_team_run(hs_team *team, hs_team_task *task, void *context) {
    if (team == NULL) {
        task(context, 0, 1);
        return;
    }
    team->task = task;
    team->context = context;
    const size_t tasks = count_up(team, &team->started);
    task(context, 0, team->size);
    wait_for(team, &team->finished, tasks * (team->size - 1));
}

#endif
