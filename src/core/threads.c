/* OpenMP's threads spin while they wait for each other, and for some milliseconds after a loop. If
 * the system keeps one of them off its core, a short loop takes longer than one thread would alone.
 * So each calling thread adds up the time that the other threads have saved it, less the time that
 * it has itself waited for a core. Once that is clearly negative, it works alone for a while. */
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

/* In seconds: how often the kernel is asked for the waiting, and about how long helpers spin. */
static const double SAMPLING_PERIOD = 0.002, SPINNING_TIME = 0.01;

static _Thread_local struct {
    double saved;
    double patience;
    double alone_until;
    double sampled_at;
    double waited; /* by then */
} account;

/* The first two of one of the kernel's files; 0 where there is none. */
static void read_numbers(const char *path, double numbers[2]) {
    char line[64] = "", *rest;
    FILE *file = fopen(path, "re");
    if (file && !fgets(line, sizeof line, file))
        line[0] = 0;
    if (file)
        fclose(file);
    numbers[0] = (double)strtoll(line, &rest, 10);
    numbers[1] = (double)strtoll(rest, NULL, 10);
}

int spri_cores_in_quota(const char *path) {
    double numbers[2];
    read_numbers(path, numbers);
    const double quota = numbers[0], period = numbers[1];
    return quota > 0 && period > 0 ? (int)fmin(ceil(quota / period), INT_MAX) : INT_MAX;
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

/* The part of this thread's waiting since the last sample that its helpers may have caused. */
static double sample_waiting(double start, double now) {
    const double elapsed = now - account.sampled_at, before = account.waited;
    if (elapsed < SAMPLING_PERIOD)
        return 0;
    double nanoseconds[2];
    read_numbers("/proc/thread-self/schedstat", nanoseconds);
    account.sampled_at = now;
    account.waited = 1e-9 * nanoseconds[1];
    return fmax(account.waited - before, 0) * fmin((now - start + SPINNING_TIME) / elapsed, 1);
}

spri_region spri_open_region(int threads) {
    const double start = threads > 1 ? omp_get_wtime() : 0;
    return (spri_region){threads > 1 && start >= account.alone_until ? threads : 1, start, 0};
}

void spri_close_region(spri_region *region) {
    if (region->threads > 1) {
        const double end = omp_get_wtime();
        settle(region->worked - (end - region->start) - sample_waiting(region->start, end), end);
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
