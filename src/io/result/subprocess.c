#include "io/result/subprocess.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/numeric.h"

/* Processor time: a part for any work, and more for each byte. */
static const double ALLOWED_S = 2;
static const double ALLOWED_S_PER_BYTE = 1e-7;

enum { READING_END, WRITING_END };

static bool transfer(int end, int descriptor, char *bytes, size_t size) {
    while (size > 0) {
        const ssize_t moved =
            end == READING_END ? read(descriptor, bytes, size) : write(descriptor, bytes, size);
        if (moved > 0) {
            bytes += moved;
            size -= (size_t)moved;
        } else if (moved == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

/* The answer and then one more byte, which shows that the work came to its end. */
static bool pass_answer(int end, int descriptor, const hs_subprocess *task) {
    return transfer(end, descriptor, task->answer, task->answer_size) &&
           transfer(end, descriptor, &(char){0}, 1);
}

/* The child must die quietly, whatever handlers the program has set. */
static _Noreturn void work_as_child(const hs_subprocess *task, int descriptor) {
    static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; i < HS_COUNT_OF(fatal_signals); i++) {
        (void)signal(fatal_signals[i], SIG_DFL);
    }
    const rlim_t seconds = (rlim_t)ceil(ALLOWED_S + ALLOWED_S_PER_BYTE * task->bytes_handled);
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    (void)close(STDERR_FILENO);
    _exit(!(task->work(task->context) && pass_answer(WRITING_END, descriptor, task)));
}

bool hs_subprocess_succeeds(const hs_subprocess *task) {
    int ends[2];
    if (pipe(ends) != 0) {
        return task->work(task->context);
    }
    const pid_t child = fork();
    if (child == 0) {
        (void)close(ends[READING_END]);
        work_as_child(task, ends[WRITING_END]);
    }
    (void)close(ends[WRITING_END]);
    const bool succeeded =
        child > 0 ? pass_answer(READING_END, ends[READING_END], task) : task->work(task->context);
    (void)close(ends[READING_END]);
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return succeeded;
}
