/* Dealing the parts of a job to threads. */
#include "core/context.h"
#include "core/threads.h"

#include <pthread.h>
#include <stdatomic.h>

void spri_run_parts(const spr_context *context, int parts, void (*run)(void *user, int part),
                    void *user) {
    const int threads = parts > 1 ? spr_context_threads(context) : 1;
    if (threads < 2) { /* even a team of one takes a small product's time to start */
        for (int part = 0; part < parts; part++)
            run(user, part);
        return;
    }
    SPRI_PARALLEL_FOR(threads, schedule(static))
    for (int part = 0; part < parts; part++)
        run(user, part);
}

/* Further workers share a queue. A task takes some tens of microseconds. */
enum { MOST_QUEUES = 128, MOST_TASKS_A_WORKER = 16, FEWEST_ITEMS_A_TASK = 1 << 15 };

typedef struct queue {
    _Alignas(64) _Atomic int64_t next; /* in a cache line of its own */
    int64_t end;
} queue;

typedef struct crew {
    void (*run)(void *user, int worker, int64_t task);
    void *user;
    int count;
    queue *queues;
} crew;

static void take_tasks(void *user, int worker) {
    const crew *self = user;
    for (int i = 0; i < self->count; i++) {
        queue *tasks = self->queues + (worker + i) % self->count;
        for (int64_t task; tasks->next < tasks->end && (task = tasks->next++) < tasks->end;)
            self->run(self->user, worker, task);
    }
}

void spri_run_tasks(const spr_context *context, int workers, int64_t tasks,
                    void (*run)(void *user, int worker, int64_t task), void *user) {
    queue queues[MOST_QUEUES];
    crew self = {run, user, (int)spri_min(workers, MOST_QUEUES), queues};
    for (int i = 0; i < self.count; i++) {
        const spri_range share = spri_share(tasks, i, self.count);
        atomic_init(&queues[i].next, share.begin);
        queues[i].end = share.end;
    }
    spri_run_parts(context, workers, take_tasks, &self);
}

int64_t spri_tasks_for(int workers, int64_t items) {
    const int64_t each = workers > 1 ? items / FEWEST_ITEMS_A_TASK / workers : 1;
    return workers * spri_max(spri_min(each, MOST_TASKS_A_WORKER), 1);
}

typedef struct errand {
    void (*run)(void *user, int part);
    void *user;
    int parts;
    int next;
} errand;

static void *take_parts(void *given) {
    errand *self = given;
    for (int part; (part = __atomic_fetch_add(&self->next, 1, __ATOMIC_RELAXED)) < self->parts;)
        self->run(self->user, part);
    return NULL;
}

void spri_run_parts_aside(int threads, int parts, void (*run)(void *user, int part), void *user) {
    errand self = {run, user, parts, 0};
    pthread_t helpers[SPRI_MOST_THREADS_ASIDE];
    int started = 0;
    while (started + 1 < threads && started + 1 < parts && started + 1 < SPRI_MOST_THREADS_ASIDE &&
           pthread_create(helpers + started, NULL, take_parts, &self) == 0)
        started++;
    take_parts(&self);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
}
