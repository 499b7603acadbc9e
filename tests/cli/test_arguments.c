#include "cli/arguments.h"

#include <signal.h>

#include "base/numeric.h"
#include "cli/process.h"
#include "support/check.h"
#include "support/files.h"

static const hs_option *const OPTIONS[] = {
    &hs_option_scenario,
    HS_OPTION("MORE", .takes = HS_TAKES_INPUT, .repeats = true),
    HS_OPTION("--between", .value = "A B", .takes = HS_TAKES_QUANTITY, .quantity = HS_TEMPERATURE,
              .least = -50),
    HS_OPTION_OUTPUT("FILE", "Where to write"),
    &hs_option_set,
    &hs_option_threads,
    &hs_option_json,
    NULL,
};

static const hs_command COMMAND = {.name = "try", .options = OPTIONS};

static hs_status read_words(hs_call *call, const char *const *words, hs_error *error) {
    *call = (hs_call){.command = &COMMAND, .name = "heatsoak try"};
    return hs_arguments_read(call, (char *const *)words, error);
}

static hs_call call_with(const char *const *words) {
    hs_call call;
    hs_error error;
    assert_ok(read_words(&call, words, &error), &error);
    return call;
}

static void assert_refused(const char *const *words, const char *message) {
    hs_call call;
    hs_error error;
    assert_int_equal(read_words(&call, words, &error), HS_BAD_INPUT);
    assert_contains(error.message, message);
    hs_arena_free(&call.arena);
}

TEST(an_option_takes_two_values_and_they_may_be_negative) {
    hs_call call = call_with(HS_WORDS("--between", "-5C", "86F", "a.cfg"));
    assert_near(hs_call_value(&call, "--between", 0)->number, -5, 0);
    assert_near(hs_call_value(&call, "--between", 1)->number, 30, 0);
    assert_string_equal(hs_call_text(&call, "SCENARIO"), "a.cfg");
    hs_arena_free(&call.arena);
    assert_refused(HS_WORDS("a.cfg", "--between", "5C"), "--between must be followed by A B");
}

TEST(repeats_keep_their_order) {
    hs_call call = call_with(HS_WORDS("--set", "a=1", "a.cfg", "b.cfg", "--set=b=2 kW", "--", "--json"));
    const char **settings = hs_call_texts(&call, "--set");
    assert_string_equal(settings[0], "a=1");
    assert_string_equal(settings[1], "b=2 kW");
    assert_null(settings[2]);
    assert_int_equal(hs_call_count(&call, "MORE"), 2);
    assert_string_equal(hs_call_value(&call, "MORE", 1)->text, "--json");
    assert_false(call.json);
    hs_arena_free(&call.arena);
}

TEST(a_short_option_is_written_in_the_usual_ways) {
    const char *const *spellings[] = {HS_WORDS("a.cfg", "-j", "37"), HS_WORDS("a.cfg", "-j37"),
                                      HS_WORDS("a.cfg", "-j=37"), HS_WORDS("a.cfg", "--threads=37")};
    for (size_t i = 0; i < HS_COUNT_OF(spellings); i++) {
        hs_call call = call_with(spellings[i]);
        assert_int_equal(hs_call_threads(&call), 37);
        hs_arena_free(&call.arena);
    }
    assert_refused(HS_WORDS("a.cfg", "-j0"), "the least allowed is 1");
    assert_refused(HS_WORDS("a.cfg", "-json"), "did you mean --json?");
}

TEST(an_output_may_not_be_an_input) {
    const char *input = scratch_file("in.cfg", "");
    assert_refused(HS_WORDS("a.cfg", input, "-o", scratch_path("./in.cfg")), "would overwrite the input");
}

TEST(an_interrupt_sets_the_flag) {
    const atomic_bool *interrupted = hs_process_catch_interrupt();
    assert_false(*interrupted);
    assert_int_equal(raise(SIGINT), 0);
    assert_true(*interrupted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_option_takes_two_values_and_they_may_be_negative),
        cmocka_unit_test(repeats_keep_their_order),
        cmocka_unit_test(a_short_option_is_written_in_the_usual_ways),
        cmocka_unit_test(an_output_may_not_be_an_input),
        cmocka_unit_test(an_interrupt_sets_the_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
