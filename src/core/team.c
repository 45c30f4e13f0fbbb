/* Running a team loop on the host. Items differ in their work, so each thread takes the next batch
 * when it is free. */
#include "core/team.h"

#include "core/threads.h"

enum { FIRST_BITS = 11, BATCHES_TO_A_THREAD = 16 };

typedef struct job {
    spr_context *context;
    const spri_loop_call *call;
    int64_t stride;
    int64_t next;
    spr_status status;
    spr_error *error;
} job;

bool spri_grow_tally(spri_tally_room *room, int bits) {
    spri_scratch_release(&room->memory);
    const int64_t cells = INT64_C(1) << bits;
    room->cells = spri_scratch_take(&room->memory, cells, sizeof *room->cells);
    room->used = spri_scratch_take(&room->memory, cells / 2, sizeof *room->used);
    if (room->memory.status != SPR_OK)
        return false;
    memset(room->cells, 0, (size_t)cells * sizeof *room->cells);
    room->bits = bits;
    return true;
}

static void take_batches(void *user, int thread) {
    (void)thread;
    job *self = user;
    const spri_loop_call *call = self->call;
    spri_cell cells[1 << FIRST_BITS] = {{0}};
    int32_t used[1 << (FIRST_BITS - 1)];
    spr_error error;
    spri_tally_room room = {FIRST_BITS, cells, used, spri_scratch_on(self->context, &error)};
    for (int64_t at;
         (at = __atomic_fetch_add(&self->next, self->stride, __ATOMIC_RELAXED)) < call->count;)
        for (const int64_t end = spri_min(at + self->stride, call->count);
             at < end && room.memory.status == SPR_OK; at += SPRI_TEAM_BATCH)
            call->loop->run_batch(call, (spri_range){at, spri_min(at + SPRI_TEAM_BATCH, end)},
                                  &room);
    const spr_status status = spri_scratch_release(&room.memory);
    if (status != SPR_OK && __atomic_exchange_n(&self->status, status, __ATOMIC_RELAXED) == SPR_OK)
        spri_error_copy(self->error, &error);
}

spr_status spri_host_team_loop(spr_context *context, const spri_loop_call *call, spr_error *error) {
    const int threads = spri_threads_for(context, call->count + spri_likely_work(call->load));
    job self = {context, call, call->count / ((int64_t)threads * BATCHES_TO_A_THREAD) + 1,
                .error = error};
    spri_run_parts(context, threads, take_batches, &self);
    return self.status;
}
