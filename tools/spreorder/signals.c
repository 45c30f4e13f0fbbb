#include "signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { CLEAN_UP_SECONDS = 2 };

static sigset_t watched;
static atomic_bool is_writing;
static atomic_int pending_signal;

static void die_by(int number) {
    static const char MESSAGE[] = "spreorder: interrupted\n";
    static atomic_flag has_spoken = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_spoken)) {
        const ssize_t written = write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
        (void)written;
    }
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    _exit(128 + number);
}

static void *watch_signals(void *unused) {
    int number;
    if (sigwait(&watched, &number) != 0)
        return unused;
    pending_signal = number;
    if (is_writing) /* it will cancel, unless it is stuck or a second signal comes */
        sigtimedwait(&watched, NULL, &(struct timespec){.tv_sec = CLEAN_UP_SECONDS});
    die_by(number);
    return unused;
}

/* A thread takes the signals, as METIS replaces the handler of SIGTERM with one that swallows it.
 */
void signals_begin(void) {
    const int caught[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(&watched);
    for (size_t i = 0; i < sizeof caught / sizeof *caught; i++) {
        struct sigaction action;
        sigaction(caught[i], NULL, &action);
        if (action.sa_handler != SIG_IGN)
            sigaddset(&watched, caught[i]);
    }
    pthread_t watcher;
    pthread_sigmask(SIG_BLOCK, &watched, NULL);
    if (pthread_create(&watcher, NULL, watch_signals, NULL) == 0)
        pthread_detach(watcher);
    else
        pthread_sigmask(SIG_UNBLOCK, &watched, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a file-size limit is an error like a full disk */
}

bool signals_have_come(void) {
    return pending_signal != 0;
}

void signals_set_writing(bool writing) {
    is_writing = writing;
}

void signals_end(void) {
    if (pending_signal != 0)
        die_by(pending_signal);
}
