#include "solve/direct/lapack.h"

/* Fortran's interface, which ends with the length of each string. */
typedef void factorise_fn(const int *n, void *lower, void *diagonal, void *upper, void *fill,
                          void *pivots, int *info);
typedef void solve_fn(const char *operation, const int *n, const int *columns, const void *lower,
                      const void *diagonal, const void *upper, const void *fill, const void *pivots,
                      void *x, const int *leading, int *info, size_t length);
factorise_fn dgttrf_, zgttrf_;
solve_fn dgttrs_, zgttrs_;

spr_status spri_lapack_factorise(spr_type type, int n, void *bands, spr_error *error) {
    const size_t size = spr_type_size(type);
    const size_t band = (size_t)n * size;
    char *at = bands;
    int info = 0;
    (type == SPR_F64 ? dgttrf_ : zgttrf_)(&n, at + size, at + band, at + 2 * band, at + 3 * band,
                                          at + 4 * band, &info);
    if (info != 0)
        return SPRI_FAIL(error, SPR_ERROR_SINGULAR,
                         "the matrix is singular: pivot %d of %d is zero", info, n);
    return SPR_OK;
}

void spri_lapack_solve(spr_type type, int n, void *bands, void *x) {
    const size_t size = spr_type_size(type);
    const size_t band = (size_t)n * size;
    const char *at = bands;
    int info = 0;
    (type == SPR_F64 ? dgttrs_ : zgttrs_)("N", &n, &(int){1}, at + size, at + band, at + 2 * band,
                                          at + 3 * band, at + 4 * band, x, &n, &info, 1);
}
