/* OpenMP's threads spin while they wait for each other. If the system keeps one of them off its
 * core, a short loop takes longer than one thread would alone. So each calling thread adds up the
 * time that the other threads have saved it. Once that is clearly negative, it works alone for a
 * while. */
#include "core/threads.h"

#include <math.h>
#include <omp.h>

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

void spri_run_parts(int threads, int parts, void (*run)(void *user, int part), void *user) {
    const double start = threads > 1 ? omp_get_wtime() : 0;
    if (threads < 2 || start < account.alone_until) {
        for (int part = 0; part < parts; part++)
            run(user, part);
        return;
    }
    double worked = 0;
#pragma omp parallel num_threads(threads) reduction(+ : worked)
    {
        const double own_start = omp_get_wtime();
#pragma omp for schedule(static) nowait
        for (int part = 0; part < parts; part++)
            run(user, part);
        worked += omp_get_wtime() - own_start;
    }
    const double end = omp_get_wtime();
    settle(worked - (end - start), end);
}
