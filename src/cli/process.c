#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): glibc's switch for sched_getaffinity */

#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <hdf5.h>

static atomic_bool
    interrupted; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): for a handler */

/* Otherwise the first file opened would take a closed stream's place, and receive what is printed. */
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", O_RDONLY);
        }
    }
}

void hs_process_begin(void) {
    occupy_closed_streams();
    (void)setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    (void)H5dont_atexit();          /* its clean-up crashes after a file has failed to close */
    (void)signal(SIGXFSZ, SIG_IGN); /* a file-size limit becomes an ordinary write error */
}

static void note_interrupt(int signal_number) {
    (void)signal_number;
    atomic_store(&interrupted, true);
}

const atomic_bool *hs_process_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigemptyset(&action.sa_mask);
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    return &interrupted;
}

size_t hs_process_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (size_t)CPU_COUNT(&allowed);
    }
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

hs_status hs_process_flush_output(hs_error *error) {
    if (fflush(stdout) != 0) {
        return HS_FAIL(error, "cannot write to standard output: %s", strerror(errno));
    }
    return ferror(stdout) ? HS_FAIL(error, "cannot write to standard output") : HS_OK;
}
