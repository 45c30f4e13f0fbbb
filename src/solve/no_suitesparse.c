/* Stands in for suitesparse/ in a build without SuiteSparse's direct solvers. */
#include "solve/engine.h"

const bool spri_has_direct_solvers = false;

static spr_status refuse(spri_engine *self, const spr_matrix *a, spr_error *error) {
    (void)a;
    return SPRI_FAIL(
        error, SPR_ERROR_UNSUPPORTED,
        "this build has no " SPRI_SET(
            "kind", "%s") "; install libsuitesparse-dev and build again with SPREORDER_DIRECT",
        spr_solver_name(self->kind));
}

static void release(spri_engine *self) {
    (void)self;
}

const spri_engine_class spri_cholesky_class = {sizeof(spri_engine), refuse, NULL, release};
const spri_engine_class spri_lu_class = {sizeof(spri_engine), refuse, NULL, release};
const spri_engine_class spri_thin_lu_class = {sizeof(spri_engine), refuse, NULL, release};
const spri_engine_class spri_qr_class = {sizeof(spri_engine), refuse, NULL, release};
