#include "solve/driver/system.h"

spr_status spri_system_open(const spr_matrix *matrix, spr_context *context,
                            const spr_policy *policy, spri_system *system, spr_error *error) {
    SPRI_TRY(spr_matrix_convert(matrix, SPR_CSR, context, policy, &system->a, error));
    system->context = spr_matrix_context(system->a);
    system->view = spr_matrix_get_view(system->a);
    system->type = spri_is_complex(system->view.type) ? SPR_COMPLEX_F64 : SPR_F64;
    return SPR_OK;
}

void spri_system_close(spri_system *system) {
    spr_matrix_free(system->a);
    *system = (spri_system){0};
}

spr_type spri_iteration_type(const spri_system *system) {
    return spri_is_floating(system->view.type) ? system->view.type : SPR_F64;
}

spr_status spri_are_equal(const spri_system *system, int64_t count, spri_indices one,
                          spri_indices other, bool *equal, spr_error *error) {
    spri_totals totals = {{0}, {0}};
    if (one.data != other.data)
        SPRI_TRY(spri_compare_lists(system->context, count, (spri_compare_args){one, other},
                                    &totals, error));
    *equal = spri_first(&totals, SPRI_COMPARE_DIFFERS) < 0;
    return SPR_OK;
}
