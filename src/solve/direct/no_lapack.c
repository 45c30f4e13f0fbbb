/* Stands in for lapack.c in a build without LAPACK. */
#include "solve/direct/lapack.h"

spr_status spri_lapack_factorise(spr_type type, int n, void *bands, spr_error *error) {
    (void)type, (void)n, (void)bands;
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "this build has no LAPACK for " SPRI_SET(
                         "kind", "tridiagonal") "; install libopenblas-serial-dev and build again");
}

void spri_lapack_solve(spr_type type, int n, void *bands, void *x) {
    (void)type, (void)n, (void)bands, (void)x;
}
