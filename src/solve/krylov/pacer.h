/* OpenMP's threads spin while they wait for each other. Where other programs keep one of them off
 * its core, an iteration's many short loops then take longer than one thread would alone. A pacer
 * notices that, and runs the calling thread's loops serially for a spell. Threads change no sum, so
 * neither does this. */
#ifndef SPRI_SOLVE_KRYLOV_PACER_H
#define SPRI_SOLVE_KRYLOV_PACER_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed, and carries what it has learnt from one run to the next. */
typedef struct spri_pacer {
    int threads;
    int active_levels; /* OpenMP's setting, as the caller had it */
    bool is_serial;
    double serial_pace; /* seconds an iteration; 0 until it is measured */
    double spell;       /* the seconds that the present spell should last */
    double elapsed;     /* of it, by the wall clock and in CPU time */
    double busy;
    int64_t iterations;
    double wall_mark;
    double cpu_mark;
} spri_pacer;

void spri_pacer_begin(spri_pacer *pacer, int threads);
void spri_pacer_count_iteration(spri_pacer *pacer);
void spri_pacer_end(spri_pacer *pacer);

#endif
