/* Running a loop on the host. */
#include "core/loop.h"

#include "core/team.h"
#include "core/threads.h"

/* A part takes some microseconds, as waking a thread does. The parts depend on the count alone, so
 * the threads change no sum. */
enum { PART_SIZE = 4096, MOST_PARTS = 256 };

typedef struct job {
    const spri_loop_call *call;
    int parts;
    spri_totals of_parts[MOST_PARTS];
} job;

static void run_part(void *user, int worker, int64_t part) {
    (void)worker;
    job *self = user;
    const spri_loop_call *call = self->call;
    call->loop->run_part(call, spri_share(call->count, part, self->parts), &self->of_parts[part]);
}

spr_status spri_host_loop(spr_context *context, const spri_loop_call *call, spr_error *error) {
    if (call->loop->run_batch)
        return spri_host_team_loop(context, call, error);
    job self;
    self.call = call;
    self.parts = (int)spri_min(call->count / PART_SIZE + 1, MOST_PARTS);
    spri_run_tasks(context, spri_threads_for(context, call->count), self.parts, run_part, &self);
    spri_totals totals = {{0}, {0}};
    for (int part = 0; part < self.parts; part++) {
        for (int i = 0; i < call->loop->sums; i++)
            totals.sums[i] += self.of_parts[part].sums[i];
        for (int i = 0; i < call->loop->maxima; i++)
            spri_raise(&totals, i, self.of_parts[part].maxima[i]);
    }
    call->loop->finish(call->arguments, &totals);
    if (call->totals)
        *call->totals = totals;
    return SPR_OK;
}
