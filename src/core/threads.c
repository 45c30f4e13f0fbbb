/* OpenMP's threads spin while they wait for each other. If the system keeps one of them off its
 * core, a short loop takes longer than one thread would alone. So each calling thread adds up the
 * time that the other threads have saved it. Once that is clearly negative, it works alone for a
 * while. */
#include "core/threads.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* In seconds: the most saved time that is remembered, which covers a few stray delays; the loss
 * that starts a pause, which is under one time slice; and the longest pause. */
static const double MOST_CREDIT = 0.02, OVERDRAFT = 0.001, LONGEST_PAUSE = 1;

/* A pause is a multiple of the time lost. That doubles while the helpers keep losing, up to where
 * trying them again costs 3%. */
static const double MOST_PATIENCE = 32;

static _Thread_local struct {
    double saved;
    double patience;
    double alone_until;
} account;

int spri_cores_in_quota(const char *path) {
    char line[64] = "", *rest;
    FILE *file = fopen(path, "re");
    if (!file)
        return INT_MAX;
    const bool is_read = fgets(line, sizeof line, file);
    fclose(file);
    const double quota = (double)strtoll(line, &rest, 10), period = (double)strtoll(rest, NULL, 10);
    return is_read && quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), INT_MAX) : INT_MAX;
}

/* OpenMP counts all the machine's cores. Threads past a quota would spend it on spinning. */
int spri_default_threads(void) {
    static _Atomic int allowed;
    if (!allowed)
        allowed = spri_cores_in_quota("/sys/fs/cgroup/cpu.max");
    const int wanted = omp_get_max_threads();
    return wanted < allowed ? wanted : allowed;
}

static void settle(double saved, double now) {
    account.saved = fmin(account.saved + saved, MOST_CREDIT);
    if (account.saved == MOST_CREDIT)
        account.patience = 0;
    if (account.saved > -OVERDRAFT)
        return;
    account.patience = fmin(2 * account.patience + 1, MOST_PATIENCE);
    account.alone_until = now + fmin(-account.saved * account.patience, LONGEST_PAUSE);
    account.saved = 0;
}

spri_region spri_open_region(int threads) {
    const double start = threads > 1 ? omp_get_wtime() : 0;
    return (spri_region){threads > 1 && start >= account.alone_until ? threads : 1, start, 0};
}

void spri_close_region(spri_region *region) {
    if (region->threads > 1) {
        const double end = omp_get_wtime();
        settle(region->worked - (end - region->start), end);
    }
    region->threads = 0;
}

double spri_clock_in(const spri_region *region) {
    return region->threads > 1 ? omp_get_wtime() : 0;
}

double spri_clock_out(spri_region *region, double since) {
    const double worked = spri_clock_in(region) - since;
#pragma omp atomic
    region->worked += worked;
    return -1;
}

void spri_run_parts(int threads, int parts, void (*run)(void *user, int part), void *user) {
    if (threads < 2) { /* even a team of one takes a small product's time to start */
        for (int part = 0; part < parts; part++)
            run(user, part);
        return;
    }
    SPRI_PARALLEL_FOR(threads, schedule(static))
    for (int part = 0; part < parts; part++)
        run(user, part);
}
