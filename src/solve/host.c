/* Running passes on the host. The parts depend on the count alone, so the threads change no sum. */
#include "solve/krylov_passes.h"
#include "solve/workplace.h"

enum { PART_SIZE = 4096, PARTS_IN_A_THREAD = 2 };

SPRI_INLINE void run_typed(spri_pass_kind kind, bool single, const spri_pass *pass,
                           spri_range range, spri_totals *totals) {
    const spri_pass vectors = *pass; /* copies, which no store to a vector can change */
    const spri_pass_state state = *pass->state;
    double sums[2] = {0, 0};
    for (int64_t i = range.begin; i < range.end; i++)
        spri_krylov_at(kind, single, &vectors, &state, i, sums);
    memcpy(totals->sums, sums, sizeof sums);
}

SPRI_INLINE void run_kind(spri_pass_kind kind, const spri_pass *pass, spri_range range,
                          spri_totals *totals) {
    if (pass->type == SPR_F32)
        run_typed(kind, true, pass, range, totals);
    else
        run_typed(kind, false, pass, range, totals);
}

static spri_totals run_part(const spri_pass *pass, spri_range range) {
    spri_totals totals = {{0}, {0}};
    switch (pass->kind) {
    case SPRI_CG_CURVATURE: run_kind(SPRI_CG_CURVATURE, pass, range, &totals); break;
    case SPRI_CG_RESIDUAL: run_kind(SPRI_CG_RESIDUAL, pass, range, &totals); break;
    case SPRI_CG_DIRECTION: run_kind(SPRI_CG_DIRECTION, pass, range, &totals); break;
    case SPRI_BICGSTAB_ALPHA: run_kind(SPRI_BICGSTAB_ALPHA, pass, range, &totals); break;
    case SPRI_BICGSTAB_HALF_STEP: run_kind(SPRI_BICGSTAB_HALF_STEP, pass, range, &totals); break;
    case SPRI_BICGSTAB_OMEGA: run_kind(SPRI_BICGSTAB_OMEGA, pass, range, &totals); break;
    case SPRI_BICGSTAB_FULL_STEP: run_kind(SPRI_BICGSTAB_FULL_STEP, pass, range, &totals); break;
    case SPRI_BICGSTAB_DIRECTION: run_kind(SPRI_BICGSTAB_DIRECTION, pass, range, &totals); break;
    case SPRI_SYSTEM_PASS:
        for (int64_t i = range.begin; i < range.end; i++)
            spri_system_at(pass, i, &totals);
        break;
    default: run_kind(pass->kind, pass, range, &totals); break;
    }
    return totals;
}

static spr_status run(spr_context *context, const spri_pass *pass, spr_error *error) {
    (void)error;
    if (spri_is_skipped(pass->kind, pass->state))
        return SPR_OK;
    const int parts = (int)spri_min(pass->count / PART_SIZE + 1, SPRI_MAX_PARTS);
#pragma omp parallel for num_threads(                                                              \
    (int)spri_min(spr_context_threads(context), parts / PARTS_IN_A_THREAD + 1))
    for (int part = 0; part < parts; part++)
        pass->partials[part] = run_part(pass, spri_share(pass->count, part, parts));
    spri_totals totals = {{0}, {0}};
    for (int part = 0; part < parts; part++)
        spri_add_totals(&totals, &pass->partials[part], true);
    spri_finish_pass(pass->kind, pass, &totals);
    return SPR_OK;
}

const spri_solve_kernels spri_host_solve_kernels = {.run = run};
