#include "terminal.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30 };
static const double REDRAW_SECONDS = 0.2;

static atomic_bool is_writing;
static atomic_int pending_signal;
static bool shows_bar;
static bool bar_is_drawn;
static double last_drawn;

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void die_by(int number) {
    static const char MESSAGE[] = "spreorder: interrupted\n";
    const ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
    (void)written;
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    if (atomic_exchange(&pending_signal, number) != 0 || !is_writing)
        die_by(number);
}

void terminal_begin(bool wants_bar) {
    shows_bar = wants_bar && isatty(STDERR_FILENO);
    last_drawn = seconds_now();
    const int caught[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        struct sigaction action;
        sigaction(caught[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaction(caught[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is an error like a full disk */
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
    return pending_signal == 0;
}

void terminal_clear_bar(void) {
    if (bar_is_drawn)
        fputs("\r\033[K", stderr);
    bar_is_drawn = false;
}

void terminal_set_writing(bool writing) {
    is_writing = writing;
}

void terminal_end(void) {
    if (pending_signal != 0)
        die_by(pending_signal);
}
