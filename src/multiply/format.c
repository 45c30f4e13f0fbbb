/* The table of formats, and what each costs. */
#include "multiply/format.h"

#if SPRI_HAS_CUDA
#define ON_GPU(function) function
#else
#define ON_GPU(function) NULL
#endif

/* Bytes for an entry's column. Slices read x through the cache instead of shared memory, so they
 * beat patches only where their codes come to clearly less. */
static const double CSR_BYTES = 4, PATCH_BYTES = 2, SLICED_X_BYTES = 0.65;

/* Slices that suit a matrix badly still beat a CSR. */
static const double UNSUITED_SLICE_BYTES = 3;

/* Ten products repay encoding patches or slices. */
static const double ENCODING_BYTES = 19;

/* On a CPU, thirty products repay encoding strands. */
static const double STRANDING_BYTES = 59;

/* Runs are quicker to find. A row outside them takes twice as long as in a strand. */
static const double RUN_FINDING_BYTES = 30, MOST_OUTSIDE_RUNS = 0.25;

/* On good parts, about 60 products repay finding and scheduling pairs. Their idle items, and the x
 * that their larger patches copy all at once, cost as much as a quarter more bytes. */
static const double PAIRING_BYTES = 150, PAIRING_OVERHEAD = 1.25;

/* Pairs gain only on a matrix that comes from memory, as it does from this share of the cache on.
 * Their threads must also have rows enough to stay out of each other's way. */
static const double STREAMED_SHARE = 0.75;
enum { FEWEST_PAIRED_ROWS = 1500 }; /* for each multiprocessor */

/* With fewer pairs, or shorter rows, a product is no quicker and can be a third slower. */
static const double MOST_UNPAIRED = 0.42;
enum { FEWEST_PAIRED_ENTRIES = 10 };

/* A small product takes as long as its slowest warp. Under these entries for each thread that the
 * GPU runs at once, patches share the work out better than slices. */
enum { FEWEST_SLICED_ENTRIES = 4 };

/* With this many entries in a row, slices save more than putting x in order for them costs. */
enum { WIDE_STENCIL_ENTRIES = 16 };

/* Patches have runs too. With most entries in runs, they are as quick while x stays in the cache.
 */
static const double MOST_SLICED_RUNS = 0.5;

const char *spr_kernel_name(spr_kernel kernel) {
    switch (kernel) {
    case SPR_KERNEL_TUNED: return "tuned";
    case SPR_KERNEL_CUSPARSE: return "cusparse";
    case SPR_KERNEL_WARP: return "warp";
    }
    return "unknown";
}

static bool is_tuned(const spri_request *request) {
    return request->kernel == SPR_KERNEL_TUNED;
}

/* Our GPU kernels number rows and columns in 32 bits. */
static bool is_tuned_and_narrow(const spri_request *request) {
    return is_tuned(request) && !request->has_wide_indices;
}

static bool supports_strands(const spri_request *request) {
    return is_tuned_and_narrow(request) && !spri_is_complex(request->types.operand) &&
           request->columns <=
               SPRI_STRAND_ROW_BYTES / (int64_t)spr_type_size(request->types.operand);
}

static bool supports_runs(const spri_request *request) {
    return supports_strands(request) && request->columns == 1 &&
           !(request->is_reordered && request->order == SPR_ORIGINAL_ORDER);
}

static bool supports_slices(const spri_request *request) {
    return is_tuned_and_narrow(request) && request->columns == 1;
}

static bool supports_patches(const spri_request *request) {
    return supports_slices(request) && request->rows > 0 &&
           request->nnz + request->rows <= INT32_MAX;
}

static bool supports_pairs(const spri_request *request) {
    return supports_patches(request) && request->may_pair;
}

static bool supports_cusparse(const spri_request *request) {
    return request->kernel == SPR_KERNEL_CUSPARSE ||
           (is_tuned(request) && request->has_wide_indices && request->rows < SPRI_CUSPARSE_ROWS);
}

static bool supports_warp(const spri_request *request) {
    return !is_tuned_and_narrow(request) && !supports_cusparse(request);
}

static bool has_entries(const spri_request *request, const spri_card *card, int64_t for_a_thread) {
    return request->nnz >= for_a_thread * card->multiprocessors * card->threads_per_multiprocessor;
}

static double cost_of_csr(const spri_request *request, const spri_card *card) {
    (void)card;
    return CSR_BYTES + (double)spr_type_size(request->types.storage);
}

static double cost_of_patches(const spri_request *request, const spri_card *card) {
    (void)card;
    return PATCH_BYTES + (double)spr_type_size(request->types.storage) +
           ENCODING_BYTES / (double)request->calls;
}

static double cost_of_strands(const spri_request *request, const spri_card *card) {
    (void)card;
    return PATCH_BYTES + (double)spr_type_size(request->types.storage) +
           STRANDING_BYTES / (double)request->calls;
}

static double cost_of_runs(const spri_request *request, const spri_card *card) {
    (void)card;
    return request->share_outside_runs > MOST_OUTSIDE_RUNS
               ? INFINITY
               : (double)spr_type_size(request->types.storage) +
                     RUN_FINDING_BYTES / (double)request->calls;
}

static double cost_of_pairs(const spri_request *request, const spri_card *card) {
    const double item = PATCH_BYTES + (double)spr_type_size(request->types.storage);
    if (request->repeats_values || request->unpaired_share > MOST_UNPAIRED ||
        request->nnz < FEWEST_PAIRED_ENTRIES * request->rows ||
        request->rows < (int64_t)FEWEST_PAIRED_ROWS * card->multiprocessors ||
        (double)request->nnz * item < STREAMED_SHARE * card->cache_bytes)
        return INFINITY;
    return PAIRING_OVERHEAD * item * (1 + request->unpaired_share) / 2 +
           (ENCODING_BYTES + PAIRING_BYTES) / (double)request->calls;
}

static double cost_of_slices(const spri_request *request, const spri_card *card) {
    const size_t x_size = spr_type_size(request->types.operand);
    const bool x_is_long =
        spri_outgrows_cache((double)request->cols * (double)x_size, card->cache_bytes);
    /* With short rows, passes over x and y weigh much, and only patches can spare them. */
    const bool needs_passes = request->is_reordered && request->order == SPR_ORIGINAL_ORDER &&
                              request->nnz < WIDE_STENCIL_ENTRIES * request->rows;
    const bool suits = has_entries(request, card, FEWEST_SLICED_ENTRIES) &&
                       (x_is_long || (!needs_passes && request->share_of_runs <= MOST_SLICED_RUNS));
    const double codes =
        suits ? fmin(request->sliced_code_bytes + SLICED_X_BYTES, UNSUITED_SLICE_BYTES)
              : UNSUITED_SLICE_BYTES;
    return codes +
           (double)(request->has_many_values ? x_size : spr_type_size(request->types.storage)) +
           ENCODING_BYTES / (double)request->calls;
}

// clang-format off
static const spri_format FORMATS[] = {
    {"host CSR", SPR_CPU, is_tuned, cost_of_csr, spri_make_host_csr,
     .narrows_storage = true, .suits_any_width = true, .takes_edges = true},
    {"strands", SPR_CPU, supports_strands, cost_of_strands, spri_make_strands,
     .narrows_storage = true},
    {"runs", SPR_CPU, supports_runs, cost_of_runs, spri_make_runs, .survey = spri_survey_runs},
    {"patches", SPR_CUDA, supports_patches, cost_of_patches, ON_GPU(spri_make_patches),
     .narrows_storage = true, .opens_in_place = true},
    {"pairs", SPR_CUDA, supports_pairs, cost_of_pairs, ON_GPU(spri_make_pairs),
     .survey = ON_GPU(spri_survey_pairs), .narrows_storage = true, .opens_in_place = true},
    {"slices", SPR_CUDA, supports_slices, cost_of_slices, ON_GPU(spri_make_slices),
     .survey = ON_GPU(spri_survey_slices)},
    {"shares", SPR_CUDA, is_tuned_and_narrow, cost_of_csr, ON_GPU(spri_make_shares),
     .narrows_storage = true, .takes_edges = true},
    {"cuSPARSE", SPR_CUDA, supports_cusparse, cost_of_csr, ON_GPU(spri_make_cusparse),
     .suits_any_width = true},
    {"warp", SPR_CUDA, supports_warp, cost_of_csr, ON_GPU(spri_make_warp),
     .suits_any_width = true}};
// clang-format on

const spri_format *spri_choose_format(spr_device_kind device, const spri_request *request,
                                      const spri_card *card) {
    const spri_format *best = NULL;
    for (const spri_format *each = FORMATS; each < FORMATS + SPRI_COUNT(FORMATS); each++)
        if (each->device == device && each->supports(request) &&
            (!best || each->cost(request, card) < best->cost(request, card)))
            best = each;
    return best;
}

/* A survey can only raise a format's cost, so it is needed only while that is the cheapest. */
spr_status spri_survey_formats(const spr_matrix *csr, spr_device_kind device,
                               const spri_format *forced, spri_request *request,
                               const spri_format **format, spr_error *error) {
    for (const spri_format *surveyed = NULL;; surveyed = *format) {
        *format = forced ? forced : spri_choose_format(device, request, &csr->context->card);
        if (!*format)
            return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, "%s has no %s kernel",
                             csr->context->name, spr_kernel_name(request->kernel));
        if (*format == surveyed || !(*format)->survey)
            return SPR_OK;
        SPRI_TRY((*format)->survey(csr, request, error));
    }
}

const spri_format *spri_csr_format(spr_device_kind device) {
    const spri_format *each = FORMATS;
    while (each->device != device || !each->takes_edges)
        each++;
    return each;
}

const spri_format *spri_find_format(const char *name) {
    for (int i = 0; i < SPRI_COUNT(FORMATS); i++)
        if (strcmp(FORMATS[i].name, name) == 0)
            return &FORMATS[i];
    return NULL;
}

#define LIST_ARITHMETIC(name, storage, operand, sum)                                               \
    {spri_##name##_arithmetic, storage, operand, sum},

const spri_arithmetic *spri_find_arithmetic(spr_type storage, spr_type operand) {
    static const spri_arithmetic ALL[] = {SPRI_ARITHMETICS(LIST_ARITHMETIC)};
    for (int i = 0; i < SPRI_COUNT(ALL); i++)
        if (ALL[i].storage == storage && ALL[i].operand == operand)
            return &ALL[i];
    return NULL;
}
