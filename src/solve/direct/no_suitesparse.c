/* Stands in for suitesparse/ in a build without SuiteSparse's direct solvers. */
#include "solve/direct/factors.h"

const bool spri_has_direct_solvers = false;

static spr_status refuse(spri_factors *self, const spr_matrix *a, spr_error *error) {
    (void)a;
    return SPRI_FAIL(
        error, SPR_ERROR_UNSUPPORTED,
        "this build has no " SPRI_SET(
            "kind", "%s") "; install libsuitesparse-dev and build again with SPREORDER_DIRECT",
        spr_solver_name(self->kind));
}

static void release(spri_factors *self) {
    (void)self;
}

const spri_factors_class spri_cholesky_class = {sizeof(spri_factors), refuse, NULL, release};
const spri_factors_class spri_lu_class = {sizeof(spri_factors), refuse, NULL, release};
const spri_factors_class spri_thin_lu_class = {sizeof(spri_factors), refuse, NULL, release};
const spri_factors_class spri_qr_class = {sizeof(spri_factors), refuse, NULL, release};
