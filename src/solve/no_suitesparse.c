/* Stands in for suitesparse/ in a build without SuiteSparse's direct solvers. */
#include "solve/engine.h"

const bool spri_has_direct_solvers = false;

spr_status spri_make_lu(const spri_engine_request *request, spri_engine **engine,
                        spr_error *error) {
    (void)engine;
    return SPRI_FAIL(
        error, SPR_ERROR_UNSUPPORTED,
        "this build has no %s; install libsuitesparse-dev and build again with SPREORDER_DIRECT",
        spr_solver_name(request->kind));
}

spr_status spri_make_cholesky(const spri_engine_request *request, spri_engine **engine,
                              spr_error *error) {
    return spri_make_lu(request, engine, error);
}

spr_status spri_make_qr(const spri_engine_request *request, spri_engine **engine,
                        spr_error *error) {
    return spri_make_lu(request, engine, error);
}
