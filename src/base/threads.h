/* Threads that work together, and a lock. With HS_NO_THREADS there is only ever the caller's thread. */
#ifndef HS_BASE_THREADS_H
#define HS_BASE_THREADS_H

#include <stddef.h>

typedef struct hs_team hs_team;

/* Of up to `threads`, the caller's among them. NULL stands for the caller alone, and is also what comes back
   if no more can be started: work is then slower, and no different. */
hs_team *hs_team_create(size_t threads);
void hs_team_free(hs_team *team);

typedef void hs_team_task(void *context, size_t member, size_t members);

/* Runs `task` once on each member, and returns when all have finished. It allocates nothing, and hands over
   within a microsecond while tasks follow closely. */
void hs_team_run(hs_team *team, hs_team_task *task, void *context);

#ifdef HS_NO_THREADS
typedef int hs_lock;
#define HS_LOCK_INITIALISER 0
#define HS_LOCK(lock) ((void)(lock))
#define HS_UNLOCK(lock) ((void)(lock))
#else
#include <pthread.h>
typedef pthread_mutex_t hs_lock;
#define HS_LOCK_INITIALISER PTHREAD_MUTEX_INITIALIZER
#define HS_LOCK(lock) ((void)pthread_mutex_lock(lock))
#define HS_UNLOCK(lock) ((void)pthread_mutex_unlock(lock))
#endif

#endif
