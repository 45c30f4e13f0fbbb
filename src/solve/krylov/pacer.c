#include "solve/krylov/pacer.h"

#include <omp.h>
#include <time.h>

/* Several of the scheduler's time slices, so that a spell shows how the cores are shared. */
static const double SHORT_SPELL = 0.02;

/* A serial spell is this many times the threaded one that lost, which bounds the cost of trying
 * threads again. */
static const double BACK_OFF = 40;

/* Threads that have this share of their cores are not held up. */
static const double FREE_CORES = 0.8;

/* Threads that are held up must still cut an iteration's time to this share. */
static const double WORTH_THREADS = 0.8;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void set_threading(const spri_pacer *pacer) {
    omp_set_max_active_levels(pacer->is_serial ? 0 : pacer->active_levels);
}

void spri_pacer_begin(spri_pacer *pacer, int threads) {
    pacer->threads = threads;
    pacer->active_levels = omp_get_max_active_levels();
    pacer->wall_mark = seconds_on(CLOCK_MONOTONIC);
    pacer->cpu_mark = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    set_threading(pacer);
}

static void start_next_spell(spri_pacer *pacer) {
    const double pace = pacer->elapsed / (double)pacer->iterations;
    const bool is_held_up = pacer->busy < FREE_CORES * pacer->threads * pacer->elapsed;
    if (pacer->is_serial)
        pacer->serial_pace = pace;
    pacer->is_serial = !pacer->is_serial && is_held_up && pace > WORTH_THREADS * pacer->serial_pace;
    pacer->spell = pacer->is_serial && pacer->serial_pace > 0 ? BACK_OFF * pacer->elapsed : 0;
    pacer->elapsed = pacer->busy = 0;
    pacer->iterations = 0;
    set_threading(pacer);
}

void spri_pacer_count_iteration(spri_pacer *pacer) {
    if (pacer->threads < 2)
        return;
    const double wall = seconds_on(CLOCK_MONOTONIC);
    pacer->elapsed += wall - pacer->wall_mark;
    pacer->wall_mark = wall;
    pacer->iterations++;
    if (pacer->elapsed < SHORT_SPELL + pacer->spell)
        return;
    const double cpu = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    pacer->busy += cpu - pacer->cpu_mark;
    pacer->cpu_mark = cpu;
    start_next_spell(pacer);
}

void spri_pacer_end(spri_pacer *pacer) {
    if (pacer->threads >= 2)
        pacer->busy += seconds_on(CLOCK_PROCESS_CPUTIME_ID) - pacer->cpu_mark;
    omp_set_max_active_levels(pacer->active_levels);
}
