/* Tridiagonal systems, with pivoting: by cuSPARSE on a GPU, and by LAPACK on the host. */
#include "solve/engine.h"
#include "solve/lapack.h"

typedef struct tridiagonal {
    spri_engine base;
    spr_array *bands; /* on the host they become the factors, for which there are two more */
} tridiagonal;

static spr_status load(spri_engine *base, const spr_matrix *a, spr_error *error) {
    tridiagonal *self = (tridiagonal *)base;
    const spri_system *system = base->space.system;
    const int64_t n = system->view.rows;
    if (n > INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "the tridiagonal solvers take at most 2^31 - 1 rows");
    if (!self->bands)
        SPRI_TRY(spri_create_vector(system, system->type, (spri_is_on_gpu(system) ? 3 : 5) * n,
                                    &self->bands, error));
    const spri_take_bands_pass pass = {spr_matrix_get_view(a),
                                       spri_map_in(base->space.ordering, SPR_ROWS, SPR_OLD_OF_NEW),
                                       spri_vector_of(self->bands)};
    SPRI_TRY(spri_run_take_bands(system, n, pass, NULL, error));
    return spri_is_on_gpu(system)
               ? SPR_OK
               : spri_lapack_factorise(system->type, (int)n, pass.bands.data, error);
}

static spr_status solve(spri_engine *base, spri_effort *effort, spr_error *error) {
    (void)effort;
    const spri_system *system = base->space.system;
    void *bands = spr_array_data(((tridiagonal *)base)->bands);
    void *x = spr_array_data(base->out);
    SPRI_TRY(spr_array_assign(base->in, base->out, error));
    if (spri_is_on_gpu(system))
        return system->kernels->solve_tridiagonal(system->context, system->type,
                                                  (int)system->view.rows, bands, x, error);
    spri_lapack_solve(system->type, (int)system->view.rows, bands, x);
    return SPR_OK;
}

static void release(spri_engine *base) {
    spr_array_free(((tridiagonal *)base)->bands);
}

const spri_engine_class spri_tridiagonal_class = {sizeof(tridiagonal), load, solve, release};
