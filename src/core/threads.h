/* Running short loops on cores that other programs may want too. */
#ifndef SPRI_CORE_THREADS_H
#define SPRI_CORE_THREADS_H

#include "spreorder/context.h"

/* The cores, rounded up, whose time a cgroup's cpu.max file allows; INT_MAX if it sets no limit. */
int spri_cores_in_quota(const char *path);

/* OpenMP's count, but within the container's quota. */
int spri_default_threads(void);

typedef struct spri_region {
    int threads; /* 0 once it has ended */
    double start;
    double worked; /* by all threads together */
} spri_region;

spri_region spri_open_region(int threads);
void spri_close_region(spri_region *region);
double spri_clock_in(const spri_region *region);
double spri_clock_out(spri_region *region, double since); /* returns -1 */

#define SPRI_PRAGMA(...) _Pragma(#__VA_ARGS__)

/* OpenMP's `parallel` for the next statement, on up to `count` threads. That must have no barrier,
 * as waiting there would count as work. */
#define SPRI_PARALLEL(count)                                                                       \
    for (spri_region region = spri_open_region(count); region.threads > 0;                         \
         spri_close_region(&region))                                                               \
        SPRI_PRAGMA(omp parallel num_threads(region.threads))                                      \
    for (double since = spri_clock_in(&region); since >= 0; since = spri_clock_out(&region, since))

/* Its `parallel for`, with any clauses after the count. */
#define SPRI_PARALLEL_FOR(...) SPRI_PARALLEL_FOR_WITH(__VA_ARGS__, )
#define SPRI_PARALLEL_FOR_WITH(count, ...)                                                         \
    SPRI_PARALLEL (count) SPRI_PRAGMA(omp for __VA_ARGS__ nowait)

/* Calls run(user, part) for each part. Two or more get all the context's threads, since libgomp
 * ends those that a team leaves out, and the next loop would have to start them again. */
void spri_run_parts(const spr_context *context, int parts, void (*run)(void *user, int part),
                    void *user);

/* Calls run(user, worker, task) for each task. A worker starts on its own share, whose data its
 * cache may still hold, and then helps the others, as cores are seldom equally quick. */
void spri_run_tasks(const spr_context *context, int workers, int64_t tasks,
                    void (*run)(void *user, int worker, int64_t task), void *user);

/* How many tasks to make of so many cheap items. */
int64_t spri_tasks_for(int workers, int64_t items);

/* As spri_run_parts, on up to `threads` threads that end with the call. OpenMP's would spin on, and
 * so slow the BLAS calls between which a program puts its products. Starting one takes as long as
 * this many cheap items.
 */
enum { SPRI_ITEMS_ASIDE = 1 << 18, SPRI_MOST_THREADS_ASIDE = 32 };
void spri_run_parts_aside(int threads, int parts, void (*run)(void *user, int part), void *user);

#endif
