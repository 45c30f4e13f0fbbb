#include "choose/cost.h"

#include "analyze/kernels.h"
#include "multiply/kernels.h"

#include <math.h>

typedef struct machine {
    double start;        /* of any product, however small */
    double index_bytes;  /* of an entry */
    double line_bytes;   /* the least that is read from the last cache */
    double column_share; /* of a value of x's bytes, when a stretch first reads it */
    double near_line;    /* a line read for one value, while x stays in the last cache */
    double far_line;     /* the same, once it does not */
    double near_move;    /* of a value between the two orders, while its vector stays cached */
    double far_move;
    double cluster_start, cluster_row; /* finding the ordering, apart from its entries */
    double rcm_level;                  /* of a level of RCM's searches */
    int windows;
} machine;

/* Fitted to an H100, on which a microsecond is 3e6 bytes. */
static const machine GPU = {.start = 1.2e7,
                            .index_bytes = 2,
                            .line_bytes = 32,
                            .column_share = 0.5,
                            .near_line = 16,
                            .far_line = 48,
                            .near_move = 10,
                            .far_move = 45,
                            .cluster_start = 7.5e8,
                            .cluster_row = 1400,
                            .rcm_level = 3e7,
                            .windows = 128};

/* Fitted to two cores of a Xeon, which read about 1e4 bytes in a microsecond. */
static const machine CPU = {.index_bytes = 4,
                            .line_bytes = 64,
                            .column_share = 0.25,
                            .near_line = 40,
                            .far_line = 100,
                            .near_move = 40,
                            .far_move = 100,
                            .windows = 32};

/* For the CPU, whose choice must not depend on the machine. */
static const double USUAL_CACHE_BYTES = 32e6;

/* Finding and applying an ordering, for each entry. Degree and RCM first make a symmetric graph. */
static const double CLUSTER_ENTRY = 100;
static const double DEGREE_ENTRY = 400;
static const double RCM_ENTRY = 700;

/* Several columns of x are read from the first cache at about eight times the speed of memory. */
static const double FIRST_CACHE_SHARE = 1.0 / 8;

/* A stretch of a well-ordered mesh reads this many columns for each of its rows. */
static const double MESH_COLUMNS_IN_A_ROW = 1.5;

static const machine *machine_of(const spri_workload *work) {
    return spr_context_kind(work->a->context) == SPR_CUDA ? &GPU : &CPU;
}

static double cache_bytes(const spri_workload *work) {
    const size_t known = work->a->context->cache_bytes;
    return known > 0 ? (double)known : USUAL_CACHE_BYTES;
}

static double x_row_bytes(const spri_workload *work) {
    return (double)spr_type_size(work->options.type) * (double)work->options.columns;
}

spr_status spri_measure_locality(const spri_workload *work, const spr_ordering *ordering,
                                 spri_locality *locality, spr_error *error) {
    const machine *on = machine_of(work);
    const spr_matrix csr = spri_as_csr(work->a);
    spri_survey survey = {
        .windows = (int)spri_min(spri_max(csr.nnz / SPRI_WINDOW_ENTRIES, 1), on->windows)};
    while (x_row_bytes(work) * (2 << survey.line_bits) <= on->line_bytes)
        survey.line_bits++;
    if (ordering) {
        const bool flip = work->a->layout == SPR_CSC;
        survey.row_old_of_new =
            spri_map_of(ordering, flip ? SPR_COLUMNS : SPR_ROWS, SPR_OLD_OF_NEW);
        survey.col_new_of_old =
            spri_map_of(ordering, flip ? SPR_ROWS : SPR_COLUMNS, SPR_NEW_OF_OLD);
    }
    spri_reuse found;
    SPRI_TRY(spri_analyzers(csr.context)->survey(&csr, &survey, &found, error));
    const double entries = (double)found.entries;
    locality->columns = (double)found.columns / entries;
    locality->waste =
        fmax((double)found.lines / entries - locality->columns / (1 << survey.line_bits), 0);
    locality->skew = (double)found.row_lengths / entries * (double)csr.rows / (double)csr.nnz;
    return SPR_OK;
}

spri_locality spri_hoped_locality(const spri_workload *work, spri_locality given) {
    const spr_matrix csr = spri_as_csr(work->a);
    given.columns = fmin(MESH_COLUMNS_IN_A_ROW * (double)csr.cols / (double)csr.nnz, given.columns);
    given.waste = 0;
    return given;
}

double spri_product_cost(const spri_workload *work, spri_locality locality) {
    const machine *on = machine_of(work);
    const spr_matrix csr = spri_as_csr(work->a);
    const double x_row = x_row_bytes(work);
    const bool x_is_far = (double)csr.cols * x_row > cache_bytes(work) / 2;
    const double value = !work->has_values ? 0 : (double)spr_type_size(work->options.storage);
    const double entry = value + on->index_bytes +
                         (work->options.columns > 1 ? FIRST_CACHE_SHARE * x_row : 0) +
                         locality.columns * on->column_share * x_row +
                         locality.waste * (x_is_far ? on->far_line : on->near_line);
    return on->start + (double)csr.nnz * entry + (double)csr.rows * x_row;
}

bool spri_vectors_are_long(const spri_workload *work) {
    return (double)spri_max(work->a->rows, work->a->cols) * x_row_bytes(work) >
           cache_bytes(work) / SPRI_VECTORS_IN_A_CACHE;
}

double spri_permuting_cost(const spri_workload *work) {
    const machine *on = machine_of(work);
    if (work->order == SPR_PERMUTED_ORDER)
        return 0;
    /* Rows of x and y that fill whole lines cost little more for being scattered. */
    const bool is_dear = spri_vectors_are_long(work) && x_row_bytes(work) <= on->line_bytes;
    return (double)(work->a->rows + work->a->cols) * (is_dear ? on->far_move : on->near_move);
}

double spri_ordering_cost(const spri_workload *work, const char *method) {
    const machine *on = machine_of(work);
    const double nnz = (double)work->a->nnz;
    const double rows = (double)work->a->rows;
    if (strcmp(method, "cluster") == 0)
        return on->cluster_start + on->cluster_row * rows + CLUSTER_ENTRY * nnz;
    if (strcmp(method, "degree") == 0)
        return DEGREE_ENTRY * nnz;
    return RCM_ENTRY * nnz + on->rcm_level * sqrt(rows);
}
