/* The table of families, and what follows a pattern: scrambling, values and the move. */
#include "spreorder/generate.h"

#include "core/sized.h"
#include "core/threads.h"
#include "generate/families.h"
#include "reorder/permute.h"

typedef struct known_family {
    const char *name;
    spr_status (*generate)(const spri_recipe *recipe, spr_matrix **pattern, spr_error *error);
    int64_t max_extent;
    spri_recipe recipe;
} known_family;

static const known_family FAMILIES[] = {
    {"star5", spri_generate_stencil, 1 << 20, {.dimensions = 2}},
    {"star7", spri_generate_stencil, 1 << 14, {.dimensions = 3}},
    {"box27", spri_generate_stencil, 1 << 14, {.dimensions = 3, .box = true}},
    {"rgg2d",
     spri_generate_geometric,
     INT64_C(1) << 40,
     {.dimensions = 2, .block = 1, .degree = 13}},
    {"fem3",
     spri_generate_geometric,
     INT64_C(1) << 40,
     {.dimensions = 3, .block = 3, .degree = 15}},
    {"rmat", spri_generate_rmat, 40, {.degree = 16}},
};

static const double MAX_DEGREE = 1e5;

static spr_status check(const known_family *chosen, int64_t extent,
                        const spr_generate_options *options, spr_error *error) {
    if (extent < 1 || extent > chosen->max_extent)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the size of %s must be 1 to %" PRId64 ", not %" PRId64, chosen->name,
                         chosen->max_extent, extent);
    if (!(options->degree >= 0 && options->degree <= MAX_DEGREE))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the degree must be 0 to %g, not %g",
                         MAX_DEGREE, options->degree);
    if ((unsigned)options->values > SPR_VALUES_LAPLACIAN)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a kind of values",
                         (int)options->values);
    if (options->values == SPR_VALUES_LAPLACIAN && chosen->generate == spri_generate_rmat)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "rmat has no full diagonal, so no Laplacian");
    return SPR_OK;
}

/* Each of these steps replaces `*a`, which is NULL after a failure. */
static spr_status replace(spr_matrix **a, spr_matrix *next, spr_status status) {
    spr_matrix_free(*a);
    *a = next;
    return status;
}

static spr_status scramble(spr_matrix **a, uint64_t seed, spr_error *error) {
    const int64_t n = (*a)->rows;
    const bool wide = spri_ordering_is_wide(n, n);
    spri_buffer buffer;
    spr_ordering *ordering = NULL;
    spr_matrix *scrambled = NULL;
    spr_status status = spri_buffer_create((*a)->context, n, spri_index_size(wide), &buffer, error);
    const spri_indices map = spri_indices_of(buffer.data, wide);
    for (int64_t i = 0; i < n && status == SPR_OK; i++) {
        const int64_t other =
            (int64_t)(spri_draw(seed, SPRI_STREAM_SCRAMBLE, (uint64_t)i) % (uint64_t)(i + 1));
        spri_set(map, i, other == i ? i : spri_get(map, other));
        spri_set(map, other, i);
    }
    if (status == SPR_OK)
        status = spri_ordering_create((*a)->context, n, buffer, n, buffer, &ordering, error);
    if (status == SPR_OK)
        status = spri_permute(*a, ordering, SPR_BOTH_SIDES, &scrambled, error);
    spr_ordering_free(ordering);
    spri_buffer_release(&buffer);
    return replace(a, scrambled, status);
}

/* A stencil's diagonal is that of an inner point, as with a fixed boundary. Elsewhere it is the
 * row's length, one more than its neighbours. */
static spr_status add_values(spr_matrix **a, const spri_recipe *recipe, spr_generated_values kind,
                             spr_error *error) {
    spr_matrix like = **a;
    like.type = SPR_F64;
    spr_matrix *valued;
    const spr_status status = spri_matrix_create(&like, &valued, error);
    SPRI_TRY(replace(a, valued, status));
    const spri_indices offsets = spri_offsets(valued);
    const int64_t inner_neighbours = recipe->box ? 26 : 2 * recipe->dimensions;
    double *values = spri_values(valued);
    SPRI_PARALLEL_FOR(spri_threads_for(valued->context, valued->nnz))
    for (int64_t row = 0; row < valued->rows; row++) {
        const spri_range entries = {spri_get(offsets, row), spri_get(offsets, row + 1)};
        const int64_t diagonal = recipe->block ? entries.end - entries.begin : inner_neighbours;
        for (int64_t k = entries.begin; k < entries.end; k++) {
            if (kind == SPR_VALUES_RANDOM)
                values[k] = 2 * spri_draw_unit(recipe->seed, SPRI_STREAM_VALUES, (uint64_t)k) - 1;
            else
                values[k] = spri_get(spri_col_indices(valued), k) == row ? (double)diagonal : -1;
        }
    }
    return SPR_OK;
}

static spr_status build(spr_context *context, const known_family *chosen, int64_t extent,
                        const spr_generate_options *options, spr_matrix **a, spr_error *error) {
    spri_recipe recipe = chosen->recipe;
    recipe.context = spri_host_of(context);
    recipe.extent = extent;
    recipe.seed = options->seed;
    if (options->degree > 0)
        recipe.degree = options->degree;
    SPRI_TRY(chosen->generate(&recipe, a, error));
    if (options->scramble)
        SPRI_TRY(scramble(a, options->seed, error));
    if (options->type != SPR_PATTERN)
        SPRI_TRY(add_values(a, &recipe, options->values, error));
    spr_matrix *next = NULL;
    spr_status status = spri_matrix_cast(*a, options->type, SPR_WIDTHS_AUTO, false, &next, error);
    SPRI_TRY(replace(a, next, status));
    status = spri_matrix_move(*a, context, &next, error);
    return replace(a, next, status);
}

spr_status spr_generate(spr_context *context, const char *family, int64_t extent,
                        const spr_generate_options *options, spr_matrix **matrix,
                        spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_REQUIRE(family, error);
    spr_generate_options settings = SPR_GENERATE_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(&settings, options, "spr_generate_options", error));
    for (int i = 0; i < SPRI_COUNT(FAMILIES); i++) {
        if (strcmp(FAMILIES[i].name, family) != 0)
            continue;
        SPRI_TRY(check(&FAMILIES[i], extent, &settings, error));
        return build(spri_context_or_default(context), &FAMILIES[i], extent, &settings, matrix,
                     error);
    }
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                     "unknown family '%s'; the families are star5, star7, box27, rgg2d, fem3 and "
                     "rmat",
                     family);
}
