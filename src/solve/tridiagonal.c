/* Tridiagonal systems, with pivoting: by cuSPARSE on a GPU, and by LAPACK on the host. */
#include "solve/engine.h"
#include "solve/lapack.h"

typedef struct tridiagonal {
    spri_engine base;
    spr_array *bands; /* on the host they become the factors, for which there are two more */
} tridiagonal;

static spr_status apply(spri_engine *base, spr_array *r, spri_effort *effort, spr_array **x,
                        spr_error *error) {
    (void)effort;
    const spri_workplace *place = base->place;
    void *bands = spr_array_data(((tridiagonal *)base)->bands);
    SPRI_TRY(spr_array_copy(r, place->context, x, error));
    if (spri_is_on_gpu(place))
        return spri_solve_kernels_of(place)->solve_tridiagonal(
            place->context, place->type, (int)place->view.rows, bands, spr_array_data(*x), error);
    spri_lapack_solve(place->type, (int)place->view.rows, bands, spr_array_data(*x));
    return SPR_OK;
}

static void release(spri_engine *base) {
    spr_array_free(((tridiagonal *)base)->bands);
}

spr_status spri_make_tridiagonal(const spri_engine_request *request, spri_engine **engine,
                                 spr_error *error) {
    const spri_workplace *place = request->place;
    const int64_t n = place->view.rows;
    if (n > INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "the tridiagonal solvers take at most 2^31 - 1 rows");
    SPRI_TRY(spri_engine_create(sizeof(tridiagonal), (spri_engine){apply, release, place, n},
                                engine, error));
    tridiagonal *self = (tridiagonal *)*engine;
    SPRI_TRY(spri_create_vector(place, place->type, (spri_is_on_gpu(place) ? 3 : 5) * n,
                                &self->bands, error));
    spri_pass pass = spri_task(place, SPRI_TAKE_BANDS, n);
    pass.a = spr_matrix_get_view(request->permuted);
    pass.r = spr_array_data(self->bands);
    SPRI_TRY(spri_queue_pass(place, pass, error));
    return spri_is_on_gpu(place) ? SPR_OK
                                 : spri_lapack_factorise(place->type, (int)n, pass.r, error);
}
