#include "base/threads.h"

#include <time.h>

#include "support/check.h"

enum { MEMBERS = 4, TASKS = 2000 };

static void count(void *context, size_t member, size_t members) {
    ((size_t *)context)[member] += members;
}

TEST(every_member_does_every_task_awake_or_asleep) {
    size_t counts[MEMBERS] = {0};
    hs_team *team = hs_team_create(MEMBERS);
    for (size_t task = 1; task <= TASKS; task++) {
        if (task % 500 == 0) {
            (void)nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        }
        hs_team_run(team, count, counts);
        for (size_t i = 0; i < MEMBERS; i++) {
            assert_int_equal(counts[i], task * MEMBERS);
        }
    }
    hs_team_free(team);
}

TEST(a_team_of_one_is_the_caller) {
    size_t counts[1] = {0};
    hs_team_run(hs_team_create(1), count, counts);
    assert_int_equal(counts[0], 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_member_does_every_task_awake_or_asleep),
                                       cmocka_unit_test(a_team_of_one_is_the_caller)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
