#include "io/data/data_files.h"

#include <stdlib.h>

#include "base/numeric.h"
#include "base/text.h"
#include "support/check.h"
#include "support/files.h"
#include "support/warnings.h"

static hs_trace read_trace(const char *text, hs_file_hints hints, hs_notes *warnings) {
    hs_error error;
    hs_trace trace;
    assert_ok(hs_trace_read(scratch_file("trace", text), &hints, &trace, warnings, &error), &error);
    return trace;
}

static void assert_refused(const char *text, const char *message) {
    hs_error error;
    hs_trace trace;
    assert_int_equal(hs_trace_read(scratch_file("trace", text), NULL, &trace, NULL, &error), HS_BAD_INPUT);
    assert_contains(error.message, message);
}

/* Every file given has two GPUs for 2 s: 100 W then 300 W, and 50 W then 70 W. */
static void assert_is_the_pair(const char *text, hs_file_hints hints) {
    hs_trace trace = read_trace(text, hints, NULL);
    assert_int_equal(trace.channel_count, 2);
    assert_near(hs_trace_length_s(&trace), 2, 0);
    assert_near(hs_trace_mean_W(&trace, 0, false, 0, 1), 100, 1e-9);
    assert_near(hs_trace_mean_W(&trace, 0, false, 1, 2), 300, 1e-9);
    assert_near(hs_trace_mean_W(&trace, 1, false, 0, 2), 60, 1e-9);
    hs_trace_free(&trace);
}

TEST(reads_nvidia_smi_and_dcgmi) {
    static const char *const forms[] = {
        "timestamp, index, power.limit [W], power.draw [W]\n2025/01/01 00:00:00.000, 0, 700 W, 100.00 W\n"
        "2025/01/01 00:00:00.000, 1, 700 W, 50.00 W\n2025/01/01 00:00:01.000, 0, 700 W, 300.00 W\n"
        "2025/01/01 00:00:01.000, 1, 700 W, 70.00 W\n2025/01/01 00:00:02.000, 0, 7",
        "timestamp, power.draw [W], power.draw.instant [W]\n2025/01/01 00:00:00.000, 1, 100\n"
        "2025/01/01 00:00:00.000, 1, 50\n2025/01/01 00:00:01.000, 1, 300\n2025/01/01 00:00:01.000, 1, 70\n",
        "2025/01/01 00:00:00.000, 5 %, 100 W\n2025/01/01 00:00:00.000, 5 %, 50 W\n"
        "2025/01/01 00:00:01.000, 5 %, 300 W\n2025/01/01 00:00:01.000, 5 %, 70 W\n",
        "# gpu   pwr gtemp\n# Idx     W     C\n    0   100    40\n    1    50     -\n"
        "# gpu   pwr gtemp\n# Idx     W     C\n    0   300    40\n    1    70     -\n",
        "#Date       Time        gpu   pwr\n#YYYYMMDD   HH:MM:SS    Idx     W\n 20241231   23:59:59      0   "
        "100\n"
        " 20241231   23:59:59      1    50\n 20250101   00:00:00      0   300\n 20250101   00:00:00      1   "
        " 70\n",
        "#Entity   POWER    TMPTR\nID        W        C\nGPU 0     100.000  40\nGPU 1     50.000   N/A\n"
        "#Entity   POWER    TMPTR\nID        W        C\nGPU 0     300.000  40\nGPU 1     70.000   N/A\n",
        "#Entity   SMCLK   POWER\nID\nGPU 0     1410    100\nGPU 1     1410    50\nGPU 0     1410    300\n"
        "GPU 1     1410    70\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        assert_is_the_pair(forms[i], (hs_file_hints){0});
    }
}

TEST(reads_prometheus_grafana_and_plain_tables) {
    static const char *const forms[] = {
        ("{\"status\":\"success\",\"data\":{\"resultType\":\"matrix\",\"result\":["
         "{\"metric\":{\"gpu\":\"0\"},\"values\":[[1700000000.5,\"100\"],[1700000001.5,\"300\"]]},"
         "{\"metric\":{\"gpu\":\"1\"},\"values\":[[1700000000.5,\"50\"],[1700000001.5,\"70\"]]}]}}"),
        "\"Time\",\"GPU 0\",\"GPU 1\"\n2024-01-01 10:00:00,100 W,50 W\n2024-01-01 10:00:01,0.3 kW,70 W\n",
        ("Time,\"DCGM_FI_DEV_POWER_USAGE{UUID=\"\"ab\"\", gpu=\"\"0\"\"}\","
         "\"DCGM_FI_DEV_POWER_USAGE{UUID=\"\"cd\"\", "
         "gpu=\"\"1\"\"}\"\n1700000000000,100,50\n1700000001000,300,70\n"),
        ("sep=,\r\n\"Time\",\"GPU 0\",\"GPU 1\"\r\n2024-01-01 10:00:00,100 W,50 W\r\n"
         "2024-01-01 10:00:01,300 W,70 W\r\n"),
        "Time,0,1\n2024-01-01 10:00:00,100,50\n2024-01-01 10:00:01,300,70\n",
        ("Series;Time;Value\na;2024-01-01T10:00:00Z;100\na;2024-01-01T10:00:01Z;300\n"
         "b;2024-01-01T10:00:00Z;50\nb;2024-01-01T10:00:01Z;70\n"),
        "index,time_s,cdu1_kW,cdu2_kW,total_kW\n0,5,0.1,0.05,0.15\n1,6,0.3,0.07,0.37\n",
        "time_ms,host,gpu,power_mW\n0,a,0,100000\n0,b,0,50000\n1000,b,0,70000\n1000,a,0,300000\n",
    };
    for (size_t i = 0; i < HS_COUNT_OF(forms); i++) {
        assert_is_the_pair(forms[i], (hs_file_hints){0});
    }
}

TEST(options_settle_what_the_file_does_not) {
    const char *two_measures = "t,cpu_W,left gpu_W,right gpu_W\n0,9,100,50\n1,9,300,70\n";
    assert_refused(two_measures, "`column`");
    assert_is_the_pair(two_measures, (hs_file_hints){.column = "gpu"});

    const char *bare = "power.draw [W]\n100 W\n50 W\n300 W\n70 W\n";
    assert_refused(bare, "`interval`");
    assert_is_the_pair(bare, (hs_file_hints){.interval_s = 1, .channels = 2});

    assert_refused("t,power_mw\n0,1\n1,1\n", "`unit`");
    assert_is_the_pair("t,a1,a2\n0,0.1,0.05\n1,0.3,0.07\n", (hs_file_hints){.unit = "kW"});
}

/* Four GPUs at 100 to 400 W, read `spread_s` apart once a second. The caller frees the text. */
static char *interleaved_log(double spread_s, int lost_row) {
    hs_text text = {0};
    hs_text_add(&text, "timestamp, power.draw [W]\n");
    for (int row = 0; row < 800; row++) {
        const int second = row / 4;
        if (row != lost_row) {
            hs_text_add(&text, "%.3f, %d\n", second + spread_s * (row % 4), 100 * (row % 4 + 1) + second % 2);
        }
    }
    return text.data;
}

TEST(counts_gpus_from_the_waits_between_rows) {
    char *log = interleaved_log(0.002, -1);
    hs_trace trace = read_trace(log, (hs_file_hints){0}, NULL);
    assert_int_equal(trace.channel_count, 4);
    assert_int_equal(trace.reading_count, 200);
    assert_near(hs_trace_mean_W(&trace, 3, false, 10, 190), 400.5, 1e-9);
    hs_trace_free(&trace);
    free(log);
}

TEST(never_guesses_whose_a_row_is) {
    char *log = interleaved_log(0.25, -1);
    assert_refused(log, "4 GPUs in turn");
    free(log);
    log = interleaved_log(0.002, 601);
    assert_refused(log, "stop coming 4 at a time");
    free(log);
}

TEST(holds_the_last_reading_over_faults_and_says_where) {
    hs_notes warnings = {0};
    hs_trace trace =
        read_trace("timestamp, power.draw [W]\n0, 10 W\n1, [N/A]\n2, 20 W\nGPU is lost\n3, 20 W\n"
                   "4, 30 W\n5, 30 W\n25, 40 W\n",
                   (hs_file_hints){0}, &warnings);
    assert_near(hs_trace_mean_W(&trace, 0, false, 0, 26), (2 * 10 + 2 * 20 + 21 * 30 + 40) / 26.0, 1e-12);
    assert_warned(&warnings, "line 3 (it says \"[N/A]\")");
    assert_warned(&warnings, "left out line 5");
    assert_warned(&warnings, "gaps of up to 20 s at lines 8-9");
    hs_trace_free(&trace);
    hs_notes_free(&warnings);
}

TEST(warns_of_a_frozen_sensor_and_of_assumed_watts) {
    hs_text text = {0};
    hs_text_add(&text, "t,power\n");
    for (int row = 0; row < 300; row++) {
        hs_text_add(&text, "%d,%d\n", row, row < 100 ? row : 500);
    }
    hs_notes warnings = {0};
    hs_trace trace = read_trace(text.data, (hs_file_hints){0}, &warnings);
    assert_warned(&warnings, "never changes over lines 102-301");
    assert_warned(&warnings, "taken to be in W");
    hs_trace_free(&trace);
    hs_notes_free(&warnings);
    free(text.data);
}

TEST(refuses_what_is_no_trace) {
    assert_refused("t,power_W\n0,5\n", "two times or more");
    assert_refused("t,power_W\n0,5\n1,-9999\n", "line 3 is -9999 W");
    assert_refused("t,power_W\n0,[N/A]\n1,[N/A]\n", "no readings");
    assert_refused("t,supply_C\n0,5\n1,6\n", "no column holds power");
    assert_refused("{\"data\":{\"resultType\":\"vector\"}}", "range query");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_nvidia_smi_and_dcgmi),
        cmocka_unit_test(reads_prometheus_grafana_and_plain_tables),
        cmocka_unit_test(options_settle_what_the_file_does_not),
        cmocka_unit_test(counts_gpus_from_the_waits_between_rows),
        cmocka_unit_test(never_guesses_whose_a_row_is),
        cmocka_unit_test(holds_the_last_reading_over_faults_and_says_where),
        cmocka_unit_test(warns_of_a_frozen_sensor_and_of_assumed_watts),
        cmocka_unit_test(refuses_what_is_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
