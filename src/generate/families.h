/* The generated families. Each makes a CSR pattern on the host. */
#ifndef SPRI_GENERATE_FAMILIES_H
#define SPRI_GENERATE_FAMILIES_H

#include "formats/host/host.h"

typedef struct spri_recipe {
    spr_context *context;
    int64_t extent;
    int dimensions;
    bool box;  /* a stencil with diagonal neighbours */
    int block; /* rows for each point */
    double degree;
    uint64_t seed;
} spri_recipe;

spr_status spri_generate_stencil(const spri_recipe *recipe, spr_matrix **pattern, spr_error *error);
spr_status spri_generate_geometric(const spri_recipe *recipe, spr_matrix **pattern,
                                   spr_error *error);
spr_status spri_generate_rmat(const spri_recipe *recipe, spr_matrix **pattern, spr_error *error);

/* Lists a row's columns in any order, or only counts them if `cols` has no data. */
typedef int64_t (*spri_row_fn)(const void *family, int64_t row, spri_indices cols);

spr_status spri_generate_rows(spr_context *context, int64_t rows, spri_row_fn list,
                              const void *family, spr_matrix **pattern, spr_error *error);

/* Draw `index` of a stream: any thread can compute any draw. */
static inline uint64_t spri_draw(uint64_t seed, uint64_t stream, uint64_t index) {
    return spri_mix(spri_mix(seed + (stream << 56)) + index * UINT64_C(0x9e3779b97f4a7c15));
}

static inline double spri_draw_unit(uint64_t seed, uint64_t stream, uint64_t index) {
    return ((double)(spri_draw(seed, stream, index) >> 12) + 0.5) * 0x1p-52;
}

enum { SPRI_STREAM_STRUCTURE, SPRI_STREAM_SCRAMBLE, SPRI_STREAM_VALUES };

#endif
