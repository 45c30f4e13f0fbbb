#include "solve/workplace.h"

#include "core/context.h"

enum {
    STATE_WORDS = sizeof(spri_pass_state) / sizeof(double),
    PARTIAL_WORDS = SPRI_MAX_PARTS * sizeof(spri_totals) / sizeof(double)
};

spr_status spri_workplace_open(const spr_matrix *matrix, spr_context *context,
                               const spr_policy *policy, spri_workplace *place, spr_error *error) {
    SPRI_TRY(spr_matrix_convert(matrix, SPR_CSR, context, policy, &place->a, error));
    place->context = spr_matrix_context(place->a);
    place->view = spr_matrix_get_view(place->a);
    place->type = spri_is_complex(place->view.type) ? SPR_COMPLEX_F64 : SPR_F64;
    SPRI_TRY(spri_create_vector(place, SPR_F64, STATE_WORDS + PARTIAL_WORDS, &place->room, error));
    return spr_array_borrow(place->context,
                            spr_vector_view(SPR_F64, STATE_WORDS, spr_array_data(place->room)),
                            &place->state, error);
}

void spri_workplace_close(spri_workplace *place) {
    spr_array_free(place->state);
    spr_array_free(place->room);
    spr_matrix_free(place->a);
    *place = (spri_workplace){0};
}

bool spri_is_on_gpu(const spri_workplace *place) {
    return spr_context_kind(place->context) == SPR_CUDA;
}

const spri_solve_kernels *spri_solve_kernels_of(const spri_workplace *place) {
    return spri_is_on_gpu(place) ? place->context->backend->solve : &spri_host_solve_kernels;
}

spr_status spri_create_vector(const spri_workplace *place, spr_type type, int64_t length,
                              spr_array **vector, spr_error *error) {
    return spr_array_create(place->context, spr_vector_view(type, length, NULL), vector, error);
}

spri_pass spri_task(const spri_workplace *place, spri_system_task task, int64_t count) {
    return (spri_pass){.kind = SPRI_SYSTEM_PASS,
                       .task = task,
                       .count = count,
                       .type = place->type,
                       .a = place->view,
                       .stride = 1,
                       .scale = 1};
}

spr_status spri_queue_pass(const spri_workplace *place, spri_pass pass, spr_error *error) {
    pass.state = spr_array_data(place->room);
    pass.partials = (spri_totals *)(pass.state + 1);
    return spri_solve_kernels_of(place)->run(place->context, &pass, error);
}

spr_status spri_read_state(const spri_workplace *place, spri_pass_state *state, spr_error *error) {
    return spr_array_export(place->state, state, sizeof *state, error);
}

spr_status spri_run_task(const spri_workplace *place, spri_pass pass, spri_totals *totals,
                         spr_error *error) {
    spri_pass_state state;
    SPRI_TRY(spri_queue_pass(place, pass, error));
    SPRI_TRY(spri_read_state(place, &state, error));
    *totals = state.totals;
    return SPR_OK;
}
