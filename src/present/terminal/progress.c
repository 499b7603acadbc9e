#include "present/terminal/progress.h"

#include <math.h>
#include <time.h>

#include "base/numeric.h"

static const double QUIET_S = 1;
static const double REDRAW_S = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

enum { WIDEST_BAR = 30, BESIDE_BAR = 30 };

static double clock_s(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

hs_progress hs_progress_begin(const hs_terminal *terminal, const char *label) {
    const double now_s = clock_s();
    return (hs_progress){.terminal = terminal,
                         .label = label,
                         .started_s = now_s,
                         .next_draw_s = now_s + QUIET_S,
                         .first_share = NAN};
}

static void draw(const hs_progress *progress, double share, double left_s) {
    static const char FILLED[WIDEST_BAR + 1] = "##############################";
    const hs_terminal *terminal = progress->terminal;
    const double room = (double)terminal->columns - (double)(hs_terminal_width(progress->label) + BESIDE_BAR);
    const int width = (int)hs_clamp(room, 0, WIDEST_BAR);
    (void)fputs(ERASE_LINE, terminal->stream);
    hs_terminal_put(terminal, HS_NORMAL, "%s [%-*.*s] %3.0f %%", progress->label, width, (int)(share * width),
                    FILLED, floor(100 * share));
    if (isfinite(left_s)) {
        hs_terminal_put(terminal, HS_FAINT, "  %s left",
                        hs_show(HS_DURATION, ceil(left_s), terminal->units).text);
    }
    (void)fflush(terminal->stream);
}

void hs_progress_update(hs_progress *progress, double share) {
    if (!progress->terminal->interactive) {
        return;
    }
    const double now_s = clock_s();
    const double done = hs_clamp(share, 0, 1);
    if (isnan(progress->first_share)) {
        progress->first_share = done;
        progress->started_s = now_s;
    }
    if (now_s >= progress->next_draw_s) {
        draw(progress, done,
             hs_ratio((now_s - progress->started_s) * (1 - done), done - progress->first_share, NAN));
        progress->next_draw_s = now_s + REDRAW_S;
        progress->drawn = true;
    }
}

void hs_progress_clear(hs_progress *progress) {
    if (progress->drawn) {
        (void)fputs(ERASE_LINE, progress->terminal->stream);
        (void)fflush(progress->terminal->stream);
        progress->drawn = false;
    }
}
