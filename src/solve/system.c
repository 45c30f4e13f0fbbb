#include "solve/system.h"

#include "core/context.h"
#include "solve/host.h"

spr_status spri_system_open(const spr_matrix *matrix, spr_context *context,
                            const spr_policy *policy, spri_system *system, spr_error *error) {
    SPRI_TRY(spr_matrix_convert(matrix, SPR_CSR, context, policy, &system->a, error));
    system->context = spr_matrix_context(system->a);
    system->view = spr_matrix_get_view(system->a);
    system->type = spri_is_complex(system->view.type) ? SPR_COMPLEX_F64 : SPR_F64;
    system->kernels =
        spri_is_on_gpu(system) ? system->context->backend->solve : &spri_host_solve_kernels;
    SPRI_TRY(spri_create_vector(system, SPR_F64, sizeof(spri_reduction) / sizeof(double),
                                &system->reduction, error));
    return spr_array_borrow(system->context,
                            spr_vector_view(SPR_F64, sizeof(spri_totals) / sizeof(double),
                                            spr_array_data(system->reduction)),
                            &system->totals, error);
}

void spri_system_close(spri_system *system) {
    spr_array_free(system->totals);
    spr_array_free(system->reduction);
    spr_matrix_free(system->a);
    *system = (spri_system){0};
}

bool spri_is_on_gpu(const spri_system *system) {
    return spr_context_kind(system->context) == SPR_CUDA;
}

spr_type spri_iteration_type(const spri_system *system) {
    return spri_is_floating(system->view.type) ? system->view.type : SPR_F64;
}

spr_status spri_create_vector(const spri_system *system, spr_type type, int64_t length,
                              spr_array **vector, spr_error *error) {
    return spr_array_create(system->context, spr_vector_view(type, length, NULL), vector, error);
}

spri_vector spri_vector_of(const spr_array *array) {
    const spr_array_view view = spr_array_get_view(array);
    return (spri_vector){view.type, (void *)view.data, 1};
}

spri_indices spri_map_in(const spr_ordering *ordering, spr_side side, spr_direction direction) {
    const spr_ordering_view view = spr_ordering_get_view(ordering, direction);
    return spri_indices_of((void *)(side == SPR_ROWS ? view.row_map : view.col_map),
                           view.type == SPR_I64);
}

static spr_status run(const spri_system *system, int kind, int64_t count, const void *pass,
                      spri_totals *totals, spr_error *error) {
    SPRI_TRY(system->kernels->run_pass(system->context, kind, count, pass,
                                       spr_array_data(system->reduction), error));
    return totals ? spr_array_export(system->totals, totals, sizeof *totals, error) : SPR_OK;
}

#define DEFINE_RUN(name, has_totals)                                                               \
    spr_status spri_run_##name(const spri_system *system, int64_t count, spri_##name##_pass pass,  \
                               spri_totals *totals, spr_error *error) {                            \
        return run(system, spri_##name##_kind, count, &pass, totals, error);                       \
    }
SPRI_PASSES(DEFINE_RUN)

spr_status spri_are_equal(const spri_system *system, int64_t count, spri_indices one,
                          spri_indices other, bool *equal, spr_error *error) {
    spri_totals totals = {{0}, {0}};
    if (one.data != other.data)
        SPRI_TRY(spri_run_compare(system, count, (spri_compare_pass){one, other}, &totals, error));
    *equal = spri_first(&totals, SPRI_COMPARE_DIFFERS) < 0;
    return SPR_OK;
}
