/* A distribution's static libraries are compiled for programs, and so expect stdin, stdout and stderr to lie
   within the same file. The linker's --wrap points them at these copies. */
#include <stdio.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, cppcoreguidelines-avoid-non-const-global-variables): the linker's
 * names */
extern FILE *__real_stdin, *__real_stdout, *__real_stderr;
FILE *__wrap_stdin, *__wrap_stdout, *__wrap_stderr;
/* NOLINTEND(bugprone-reserved-identifier, cppcoreguidelines-avoid-non-const-global-variables) */

__attribute__((constructor)) static void copy_streams(void) {
    __wrap_stdin = __real_stdin;
    __wrap_stdout = __real_stdout;
    __wrap_stderr = __real_stderr;
}
