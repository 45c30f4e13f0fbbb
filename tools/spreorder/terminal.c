#include "terminal.h"

#include "escape.h"
#include "signals.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double REDRAW_SECONDS = 0.2;

static bool shows_bar;
static bool bar_is_drawn;
static double last_drawn;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void terminal_begin(bool wants_bar) {
    shows_bar = wants_bar && isatty(STDERR_FILENO);
    last_drawn = seconds_now();
}

bool terminal_progress(const char *stage, double fraction, void *user) {
    (void)user;
    if (shows_bar && seconds_now() - last_drawn > REDRAW_SECONDS) {
        last_drawn = seconds_now();
        bar_is_drawn = true;
        fprintf(stderr, "\r\033[K%s ", stage);
        if (fraction >= 0)
            fprintf(stderr, "[%-*.*s] %3.0f%%", BAR_WIDTH, (int)(fraction * BAR_WIDTH),
                    "##############################", 100 * fraction);
    }
    return !signals_have_come();
}

void terminal_clear_bar(void) {
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}

void terminal_say(const char *message) {
    terminal_clear_bar();
    fputs("spreorder: ", stderr);
    put_terminal_text(stderr, message);
    fputc('\n', stderr);
}
