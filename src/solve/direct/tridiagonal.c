/* Tridiagonal systems, with pivoting: by cuSPARSE on a GPU, and by LAPACK on the host. */
#include "solve/direct/factors.h"
#include "solve/direct/lapack.h"
#include "solve/direct/loops/bands.h"
#include "solve/kernels.h"

typedef struct tridiagonal {
    spri_factors base;
    spr_array *bands; /* on the host they become the factors, for which there are two more */
} tridiagonal;

static spr_status load(spri_factors *base, const spr_matrix *a, spr_error *error) {
    tridiagonal *self = (tridiagonal *)base;
    const int64_t n = spr_matrix_get_view(a).rows;
    if (n > INT32_MAX)
        return SPRI_FAIL(error, SPR_ERROR_RANGE,
                         "the tridiagonal solvers take at most 2^31 - 1 rows");
    if (!self->bands)
        SPRI_TRY(spri_create_vector(base->context, base->type,
                                    (!spri_is_host(base->context) ? 3 : 5) * n, &self->bands,
                                    error));
    const spri_take_bands_args arguments = {spr_matrix_get_view(a),
                                            spri_map_in(base->ordering, SPR_ROWS, SPR_OLD_OF_NEW),
                                            spri_vector_of(self->bands)};
    SPRI_TRY(spri_queue_take_bands(base->context, n, arguments, error));
    return !spri_is_host(base->context)
               ? SPR_OK
               : spri_lapack_factorise(base->type, (int)n, arguments.bands.data, error);
}

static spr_status solve(spri_factors *base, spr_array *in, spr_array *out, spr_error *error) {
    void *bands = spr_array_data(((tridiagonal *)base)->bands);
    const int rows = (int)spr_array_get_view(out).rows;
    void *x = spr_array_data(out);
    SPRI_TRY(spr_array_assign(in, out, error));
    if (!spri_is_host(base->context))
        return base->context->backend->solve->solve_tridiagonal(base->context, base->type, rows,
                                                                bands, x, error);
    spri_lapack_solve(base->type, rows, bands, x);
    return SPR_OK;
}

static void release(spri_factors *base) {
    spr_array_free(((tridiagonal *)base)->bands);
}

const spri_factors_class spri_tridiagonal_class = {sizeof(tridiagonal), load, solve, release};
