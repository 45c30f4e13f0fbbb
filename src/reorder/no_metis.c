/* Stands in for metis_call.c in a build without METIS. */
#include "reorder/metis_call.h"

const bool spri_has_metis = false;

spr_status spri_metis_dissect(const spr_matrix *graph, const spr_reorder_options *options,
                              spri_indices old_of_new, spr_error *error) {
    (void)graph, (void)options, (void)old_of_new;
    return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                     "this build has no METIS; install libmetis-dev and build again");
}

spr_status spri_metis_partition(const spr_matrix *graph, int64_t parts, double first_share,
                                spri_metis_weights weights, const spr_reorder_options *options,
                                spri_indices part_of, spr_error *error) {
    (void)parts, (void)first_share, (void)weights;
    return spri_metis_dissect(graph, options, part_of, error);
}
