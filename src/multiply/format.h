/* The formats in which a plan can hold its matrix. format.c has the table, and a folder here or in
 * cuda/multiply has each format's code. */
#ifndef SPRI_MULTIPLY_FORMAT_H
#define SPRI_MULTIPLY_FORMAT_H

#include "formats/kernels.h"
#include "multiply/arithmetic.h"
#include "multiply/edge_list.h"
#include "multiply/mirroring.h"
#include "spreorder/adjacency.h"
#include "spreorder/plan.h"

SPR_BEGIN_C

/* Whether a vector is too long to be read or written at random while a matrix streams through a
 * GPU's cache. On an H100, such reads and stores cost 2 ps each at 7 MB, and 10 ps at 16 MB. */
static inline bool spri_outgrows_cache(double vector_bytes, double cache_bytes) {
    return 6 * vector_bytes > cache_bytes;
}

/* A GPU can read the caller's x where it lies, but each read then costs a sector of its own.
 * Putting x in order first takes as long as this many such reads: a launch, and 3.5 for each value.
 */
static inline int64_t spri_reads_to_pack_x(int64_t cols) {
    return 1250000 + 7 * cols / 2;
}

/* What is known of a matrix and its products when their format is chosen. */
typedef struct spri_request {
    spr_kernel kernel;
    spri_arithmetic types;
    int64_t columns;
    int64_t calls;         /* at least 1 */
    spr_order order;       /* of most products */
    bool serves_one_order; /* and so of all */
    int64_t rows;
    int64_t cols;
    int64_t nnz;
    bool has_wide_indices;
    bool is_reordered;
    bool may_pair;               /* it is square, and has values */
    const int64_t *group_starts; /* of the ordering, on the host; may be NULL */
    int64_t groups;
    /* The old_of_new maps, which may have no data. They outlive the multiplier. */
    spri_indices row_map;
    spri_indices col_map;
    /* What a survey finds. Until then they are 0, which is the best that it could find. */
    double sliced_code_bytes; /* for each entry's column */
    double share_of_runs;
    double share_outside_runs; /* on the host */
    bool has_many_values;      /* too many for a byte to index them */
    bool repeats_values;       /* so often that a patch's dictionary would hold them */
    spri_mirroring mirroring;
    double unmirrored_share; /* of the entries */
    double unpaired_share;   /* with those whose mirror image is in another patch */
    int64_t ideal_parts;     /* into which an ordering should cut the rows, for pairs */
} spri_request;

/* For each row i of the matrix: y[rows[i], :] = alpha (A x[cols, :])[i, :] + beta y[rows[i], :].
 * A map with no data is the identity. */
typedef struct spri_product {
    spr_complex alpha;
    spr_complex beta;
    const void *x;     /* by row, with y.cols columns, at most the multiplier's `columns` */
    spri_indices cols; /* only from the multiplier's `maps_x_from` */
    spri_dense y;
    spri_indices rows;
    spri_indices inverse_rows;
    spr_context *context; /* the plan's, but with the stream of this call */
    void *scratch;        /* for the multiplier's `partial_rows` of sums */
    spr_type type;        /* of x and y */
    int64_t x_stride;     /* y.cols, unless the multiplier `works_on_rows` */
    int64_t x_col_stride; /* 1, but for its `strided_columns` */
    bool x_is_padded;     /* to spri_padded_columns, which is then its stride */
    /* For a pattern in a format that `takes_edges`. Entry k has the values of edge places[k]. */
    spri_edge_values values;
    spri_indices places;
    spr_reduction reduction;
} spri_product;

/* Whether it comes to y[i] = the sum of row i. */
static inline bool spri_is_plain(const spri_product *product) {
    return product->alpha.real == 1 && product->alpha.imag == 0 && product->beta.real == 0 &&
           product->beta.imag == 0 && !product->rows.data && product->y.row_stride == 1 &&
           product->y.cols == 1;
}

/* The values of a product with a CSR: the matrix's own, if it has some. */
static inline spri_edge_values spri_values_for(const spr_matrix *csr, const spri_product *product) {
    const spri_edge_values own = {spri_values(csr), csr->type, 1, NULL};
    return own.data || product->values.heads == 0 ? own : product->values;
}

/* Where a multiplier keeps its values: values[i] is that of entry sources[i], or
 * zero if that is negative. */
typedef struct spri_value_slots {
    void *values;
    spri_buffer sources;
    int64_t count;
    /* For pairs alone. If mirrors[i] is not negative, that entry has no slot, but is the image of
     * values[i]. Only entries that are mirrored in `coming`, which the caller sets, get paired. */
    spri_buffer mirrors;
    spri_mirroring mirroring;
    const void *coming;
} spri_value_slots;

/* A matrix in one format. Each format's own state begins with this. */
typedef struct spri_multiplier {
    /* Only queues the work, and allocates nothing. */
    spr_status (*run)(struct spri_multiplier *self, const spri_product *product, spr_error *error);
    /* Gives the values a place of their own, which the caller must then fill. `positions` is the
     * CSR that it was made from, with an index in place of each value. */
    spr_status (*open)(struct spri_multiplier *self, const spr_matrix *positions,
                       spri_value_slots *slots, spr_error *error);
    void (*destroy)(struct spri_multiplier *self);
    int64_t columns;     /* the most that one run takes */
    int64_t maps_x_from; /* the columns from which it reads x in the original order; 0: never */
    /* The CSR that it was made from, if it keeps that. One that serves only the original order may
     * have put the columns through the map. */
    const spr_matrix *csr;
    bool csr_has_old_columns;
    size_t bytes;
    size_t workspace_bytes;
    size_t partial_rows;
    /* It takes any stride between the rows of x and of y, but needs both stored by row and aligned
     * as for vector loads. */
    bool works_on_rows;
    int64_t strided_columns; /* up to which it is quicker to take them with any strides */
    int64_t pads_x_from;     /* the columns from which a padded x repays its copy; 0: never */
    size_t x_alignment;      /* to which a copy of x repays aligning its rows; 0: a vector's */
    char encoding[200];
} spri_multiplier;

/* The values that a multiplier wants in each row of x, for a sum with one head. Rows that are not
 * whole vectors are otherwise read a value at a time. */
static inline int64_t spri_padded_columns(const spri_multiplier *multiplier, int64_t columns,
                                          spr_type type) {
    const int64_t vector = 16 / (int64_t)spr_type_size(type);
    const bool pads = multiplier->pads_x_from > 0 && columns >= multiplier->pads_x_from &&
                      vector >= 4 && 2 * columns > vector;
    return pads ? spri_ceil_div(columns, vector) * vector : columns;
}

/* `csr` is a pattern, or has the request's storage type. */
typedef spr_status spri_make_fn(const spr_matrix *csr, const spri_request *request,
                                spri_multiplier **multiplier, spr_error *error);
typedef spr_status spri_survey_fn(const spr_matrix *csr, spri_request *request, spr_error *error);

typedef struct spri_format {
    const char *name;
    spr_device_kind device;
    bool (*supports)(const spri_request *request);
    /* The bytes that a product moves for each entry, with its share of the set-up. */
    double (*cost)(const spri_request *request, const spri_card *card);
    spri_make_fn *make;
    spri_survey_fn *survey; /* fills in what `cost` needs; may be NULL */
    bool narrows_storage;   /* else it holds values in the type of x */
    bool suits_any_width;   /* else it is made for narrow or for wide operands */
    bool opens_in_place;    /* so that a CUDA graph of its product stays valid */
    bool takes_edges;       /* their values and any reduction, and operands in half precision */
} spri_format;

/* The cheapest format that supports the request. Every request of the tuned kernel has one. */
const spri_format *spri_choose_format(spr_device_kind device, const spri_request *request,
                                      const spri_card *card);

/* The same, after the surveys that it takes to be sure. `forced` may be NULL. */
spr_status spri_survey_formats(const spr_matrix *csr, spr_device_kind device,
                               const spri_format *forced, spri_request *request,
                               const spri_format **format, spr_error *error);

/* The one that takes edges. */
const spri_format *spri_csr_format(spr_device_kind device);

/* NULL if there is none. */
const spri_format *spri_find_format(const char *name);

/* `open` for a multiplier that holds a CSR. */
static inline spr_status spri_open_csr_values(spr_matrix *csr, spr_type type,
                                              const spr_matrix *positions, spri_value_slots *slots,
                                              spr_error *error) {
    spri_buffer values;
    SPRI_TRY(spri_buffer_create(csr->context, csr->nnz, spr_type_size(type), &values, error));
    spri_buffer_release(&csr->parts[SPR_VALUES]);
    csr->parts[SPR_VALUES] = values;
    csr->type = type;
    slots->values = values.data;
    slots->sources = spri_buffer_share(positions->parts[SPR_VALUES]);
    slots->count = csr->nnz;
    return SPR_OK;
}

/* Around 2^31 rows cuSPARSE 13.0 hangs, fails, or adds one row to another, whatever its index
 * width. Under this limit, the sum of two row numbers still fits 32 bits. */
enum { SPRI_CUSPARSE_ROWS = 1 << 30 };

/* The longest row of x that strands take. Eight of them fill half of AVX2's registers. */
enum { SPRI_STRAND_ROW_BYTES = 32 };

spri_make_fn spri_make_host_csr, spri_make_strands, spri_make_runs, spri_make_patches,
    spri_make_pairs, spri_make_slices, spri_make_shares, spri_make_cusparse, spri_make_warp;
spri_survey_fn spri_survey_runs, spri_survey_pairs, spri_survey_slices;

SPR_END_C
#endif
