#include "solve/suitesparse/bridge.h"

#include <stdatomic.h>
#include <sys/mman.h>

const bool spri_has_direct_solvers = true;

/* Null unless the system's BLAS has them. */
__attribute__((weak)) char *openblas_get_config(void);
__attribute__((weak)) void dpotrf_(const char *triangle, const int *n, double *a,
                                   const int *leading, int *info, size_t length);

/* OpenBLAS maps its workspace at its first call, and under a cap on the address space it retries
 * for ever. So that call is made here, when the room is known to be there. */
static spr_status reserve_blas_workspace(spr_error *error) {
    enum { MEBIBYTES = 160 };
    static atomic_bool is_reserved;
    if (is_reserved || !openblas_get_config || !dpotrf_)
        return SPR_OK;
    void *room = mmap(NULL, (size_t)MEBIBYTES << 20, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of memory: OpenBLAS needs %d MiB to start",
                         MEBIBYTES);
    munmap(room, (size_t)MEBIBYTES << 20);
    dpotrf_("L", &(int){1}, &(double){1}, &(int){1}, &(int){0}, 1);
    is_reserved = true;
    return SPR_OK;
}

spr_status spri_wide_csc(const spri_engine_request *request, spr_matrix **csc, spr_error *error) {
    SPRI_TRY(reserve_blas_workspace(error));
    spr_matrix *narrow;
    SPRI_TRY(spr_matrix_convert(request->permuted, SPR_CSC, request->place->context, NULL, &narrow,
                                error));
    const spr_status status = spr_matrix_cast(narrow, request->place->type, SPR_64_64, csc, error);
    spr_matrix_free(narrow);
    return status;
}

void spri_cholmod_start(cholmod_common *common) {
    cholmod_l_start(common);
    common->print = 0;
    common->useGPU = 0;
}

static int xtype_of(spr_type type) {
    return type == SPR_F64 ? CHOLMOD_REAL : CHOLMOD_COMPLEX;
}

cholmod_sparse spri_cholmod_matrix(const spr_matrix *csc) {
    const spr_matrix_view a = spr_matrix_get_view(csc);
    return (cholmod_sparse){.nrow = (size_t)a.rows,
                            .ncol = (size_t)a.cols,
                            .nzmax = (size_t)a.nnz,
                            .p = (void *)a.offsets,
                            .i = (void *)a.row_indices,
                            .x = (void *)a.values,
                            .itype = CHOLMOD_LONG,
                            .xtype = xtype_of(a.type),
                            .dtype = CHOLMOD_DOUBLE,
                            .sorted = true,
                            .packed = true};
}

cholmod_dense spri_cholmod_vector(spr_array *vector) {
    const spr_array_view view = spr_array_get_view(vector);
    const size_t rows = (size_t)view.rows;
    return (cholmod_dense){.nrow = rows,
                           .ncol = 1,
                           .nzmax = rows,
                           .d = rows,
                           .x = spr_array_data(vector),
                           .xtype = xtype_of(view.type),
                           .dtype = CHOLMOD_DOUBLE};
}

spr_status spri_cholmod_failure(const cholmod_common *common, const char *library,
                                spr_error *error) {
    if (common->status == CHOLMOD_OUT_OF_MEMORY || common->status == CHOLMOD_TOO_LARGE)
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "%s ran out of memory for the factors", library);
    return SPRI_FAIL(error, SPR_ERROR_EXTERNAL, "%s failed with status %d", library,
                     common->status);
}

spr_status spri_cholmod_take(const spri_workplace *place, cholmod_dense *result,
                             cholmod_common *common, spr_array **x, spr_error *error) {
    if (!result)
        return spri_cholmod_failure(common, "SuiteSparse", error);
    const spr_status status = spr_array_import(
        place->context, spr_vector_view(place->type, (int64_t)result->nrow, result->x), x, error);
    cholmod_l_free_dense(&result, common);
    return status;
}
