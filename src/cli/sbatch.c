#include "cli/sbatch.h"

#include <errno.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): POSIX's own */

/* Returns an errno, or 0. */
static int start(char *const *words, const int ends[2], pid_t *child) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause != 0) {
        return cause;
    }
    cause = posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    cause = cause != 0 ? cause : posix_spawn_file_actions_addclose(&actions, ends[0]);
    cause = cause != 0 ? cause : posix_spawnp(child, words[0], &actions, NULL, words, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* The last line that starts with a number, since a site's wrapper may print a banner too. Closes `output`. */
static unsigned long read_job(int output) {
    FILE *stream = fdopen(output, "r");
    if (stream == NULL) {
        (void)close(output);
        return 0;
    }
    unsigned long job = 0;
    char line[1024];
    while (fgets(line, sizeof line, stream) != NULL) {
        char *end = NULL;
        const unsigned long number = strtoul(line, &end, 10);
        job = end != line && strchr(";\n", *end) != NULL ? number : job;
    }
    (void)fclose(stream);
    return job;
}

hs_status hs_sbatch(char *const *words, unsigned long *job, hs_error *error) {
    int ends[2];
    if (pipe(ends) != 0) {
        return HS_FAIL(error, "cannot run sbatch: %s", strerror(errno));
    }
    pid_t child = 0;
    const int cause = start(words, ends, &child);
    (void)close(ends[1]);
    *job = read_job(ends[0]);
    if (cause != 0) {
        return cause == ENOENT
                   ? HS_FAIL(error, "there is no sbatch on the PATH; without Slurm, use --shard and merge")
                   : HS_FAIL(error, "cannot run sbatch: %s", strerror(cause));
    }
    int outcome = 0;
    const bool succeeded =
        waitpid(child, &outcome, 0) == child && WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0;
    return succeeded && *job > 0 ? HS_OK : HS_FAIL(error, "sbatch did not take the job");
}
