#include "present/terminal/terminal.h"

#include <string.h>

#include "present/terminal/grid.h"
#include "present/terminal/progress.h"
#include "support/check.h"

static char screen[1024];

static hs_terminal blank_screen(void) {
    memset(screen, 0, sizeof screen);
    FILE *stream = fmemopen(screen, sizeof screen, "w");
    assert_non_null(stream);
    return (hs_terminal){.stream = stream, .columns = 40};
}

static const char *shown_on(const hs_terminal *terminal) {
    assert_int_equal(fclose(terminal->stream), 0);
    return screen;
}

TEST(text_cannot_drive_the_terminal) {
    hs_terminal terminal = blank_screen();
    terminal.colour = true;
    hs_terminal_line(&terminal, HS_STRONG, "%s", "a\033[2J\nb \xC3\xA9");
    assert_string_equal(shown_on(&terminal), "\033[1ma\xEF\xBF\xBD[2J b \xC3\xA9\033[0m\n");
}

TEST(columns_line_up_and_the_last_one_wraps) {
    const hs_terminal terminal = blank_screen();
    hs_grid grid = {.align = "lrl"};
    HS_GRID_HEADINGS(&grid, "loop", "kW");
    HS_GRID_ROW(&grid, "\xE5\x86\xB7\xC3\xA9", "4200", "one two three four five six seven");
    hs_grid_flush(&grid, &terminal);
    assert_string_equal(shown_on(&terminal), "  loop    kW\n"
                                             "  \xE5\x86\xB7\xC3\xA9   4200  one two three four five\n"
                                             "              six seven\n");
}

static const char *progress_after(double elapsed_s, bool interactive) {
    hs_terminal terminal = blank_screen();
    terminal.interactive = interactive;
    terminal.columns = 43;
    hs_progress progress = hs_progress_begin(&terminal, "Run");
    hs_progress_update(&progress, 0.25);
    progress.started_s -= elapsed_s;
    progress.next_draw_s -= elapsed_s > 0 ? elapsed_s : -3600;
    hs_progress_update(&progress, 0.5);
    hs_progress_clear(&progress);
    return shown_on(&terminal);
}

TEST(progress_appears_only_on_a_terminal_and_after_a_while) {
    assert_string_equal(progress_after(0, true), "");
    assert_string_equal(progress_after(3600, false), "");
    /* A quarter took an hour, and two quarters are left. */
    assert_contains(progress_after(3600, true), "\r\033[KRun [#####     ]  50 %  2 h");
    assert_contains(screen, " left\r\033[K");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_cannot_drive_the_terminal),
        cmocka_unit_test(columns_line_up_and_the_last_one_wraps),
        cmocka_unit_test(progress_appears_only_on_a_terminal_and_after_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
