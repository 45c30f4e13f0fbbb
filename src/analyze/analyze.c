#include "spreorder/analyze.h"

#include "analyze/kernels.h"
#include "formats/match.h"

static const uint64_t KNOWN_FEATURES = SPR_FEATURE_BAND | SPR_FEATURE_COMPONENTS;

static spr_status measure(const spr_matrix *csr, uint64_t wanted, spr_features *features,
                          spr_error *error) {
    const spri_analyze_kernels *kernels = spri_analyzers(csr->context);
    if (wanted & SPR_FEATURE_BAND) {
        spri_band band;
        SPRI_TRY(kernels->band(csr, &band, error));
        features->bandwidth = band.bandwidth;
        features->profile = band.profile;
    }
    if ((wanted & SPR_FEATURE_COMPONENTS) && csr->rows == csr->cols)
        SPRI_TRY(kernels->components(csr, &features->components, error));
    return SPR_OK;
}

spr_status spr_matrix_analyze(const spr_matrix *matrix, uint64_t wanted, const spr_policy *policy,
                              spr_features *features, spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(features, error);
    if (wanted & ~KNOWN_FEATURES)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "unknown feature flags 0x%" PRIx64,
                         wanted & ~KNOWN_FEATURES);
    spri_call call;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    const spri_implementations available = {"analysis", SPRI_TAKES_CSR, SPRI_TAKES_CSR};
    spr_matrix *csr;
    SPRI_TRY(spri_match_pattern(&call, matrix, available, &csr));
    spr_features found = SPR_FEATURES_INIT;
    const spr_status status = measure(csr, wanted, &found, error);
    spr_matrix_free(csr);
    SPRI_TRY(status);
    return spri_write_results(features, &found, "spr_features", error);
}
