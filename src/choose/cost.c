#include "choose/cost.h"

#include "analyze/kernels.h"
#include "multiply/plan.h"

#include <math.h>

typedef struct machine {
    double start;       /* of any product, however small */
    double index_bytes; /* of an entry */
    double line_bytes;  /* the least that is read from the last cache */
    double own_cache;   /* the bytes of x that stay with one core */
    /* A line that is read for one value: while x stays with a core, while it stays in the last
     * cache, and once it does not. */
    double own_line, near_line, far_line;
    double change;              /* of length from one row to the next */
    double near_move, far_move; /* of a value between the two orders, in a short or long vector */
    double partial_line;        /* of y, which is read back once y outgrows the cache */
    double mapped_read;         /* of x, through the map between the orders */
    double mapped_share;        /* of a row of several columns, for each entry that reads it so */
    double cluster_start, cluster_row; /* finding that ordering, apart from its entries */
    double kway_start;                 /* its hundreds of launches, whatever the size */
    double rcm_level;                  /* of a level of RCM's searches */
    int windows;                       /* in a survey */
} machine;

/* Both machines are fitted to the times of four orderings on the benchmarks' matrices. This one is
 * an H100, which moves 3e6 bytes in a microsecond. */
static const machine GPU = {.start = 1.2e7,
                            .index_bytes = 2,
                            .line_bytes = 32,
                            .near_line = 16,
                            .far_line = 40,
                            .near_move = 2,
                            .far_move = 14,
                            .partial_line = 160,
                            .mapped_read = 10,
                            .cluster_start = 7.5e8,
                            .cluster_row = 1400,
                            .kway_start = 1.8e10,
                            .rcm_level = 3e7,
                            .windows = 128};

/* Two cores of an EPYC, which move 2e4 bytes in a microsecond. */
static const machine CPU = {.index_bytes = 4,
                            .line_bytes = 64,
                            .own_cache = 1e6,
                            .own_line = 5,
                            .near_line = 40,
                            .far_line = 100,
                            .change = 40,
                            .near_move = 60,
                            .far_move = 120,
                            .mapped_share = 0.2,
                            .windows = 32};

/* A CPU's branch predictor learns the lengths of this many rows by heart. */
enum { MEMORISED_ROWS = 4096 };

/* The first read of a column in a stretch costs 2 bytes, unless x has many columns or outgrows the
 * cache. It then costs half of its row, as the last cache is about twice as fast as memory. */
static const double COLUMN_BYTES = 2;
static const double LAST_CACHE_SHARE = 1.0 / 2;

/* For the CPU, whose choice must not depend on the machine. */
static const double USUAL_CACHE_BYTES = 32e6;

/* Finding and applying an ordering, for each entry. Degree and RCM first make a symmetric graph. */
static const double CLUSTER_ENTRY = 100;
static const double KWAY_ENTRY = 900; /* with the pairing that it is for */
static const double DEGREE_ENTRY = 400;
static const double RCM_ENTRY = 700;

/* Several columns of x are read from the first cache at about eight times the speed of memory. */
static const double FIRST_CACHE_SHARE = 1.0 / 8;

/* Reordered strands save bytes of each entry's column, but copy x and scatter y. */
static const double STRAND_SAVING = 2, STRAND_MOVE = 30;

/* A stretch of a well-ordered mesh reads this many columns for each of its rows. */
static const double MESH_COLUMNS_IN_A_ROW = 1.5;

bool spri_takes_strands(const spri_workload *work) {
    const spr_matrix csr = spri_as_csr(work->a);
    spri_request request = spri_request_for(&csr, &work->options);
    request.share_outside_runs = 1;
    return spri_is_host(csr.context) &&
           spri_choose_format(SPR_CPU, &request, &csr.context->card) == spri_find_format("strands");
}

static const machine *machine_of(const spri_workload *work) {
    return spri_is_host(work->a->context) ? &CPU : &GPU;
}

static double cache_bytes(const spri_workload *work) {
    const int known = work->a->context->card.cache_bytes;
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
    locality->changes = (double)found.changes / entries;
    locality->skew = (double)found.row_lengths / entries * (double)csr.rows / (double)csr.nnz;
    return SPR_OK;
}

spri_locality spri_hoped_locality(const spri_workload *work, spri_locality given) {
    const spr_matrix csr = spri_as_csr(work->a);
    given.columns = fmin(MESH_COLUMNS_IN_A_ROW * (double)csr.cols / (double)csr.nnz, given.columns);
    given.waste = 0;
    return given;
}

static double x_bytes(const spri_workload *work) {
    return (double)spri_as_csr(work->a).cols * x_row_bytes(work);
}

static bool x_is_far(const spri_workload *work) {
    return x_bytes(work) > cache_bytes(work) / 2;
}

static double line_cost(const spri_workload *work) {
    const machine *on = machine_of(work);
    if (x_bytes(work) < on->own_cache)
        return on->own_line;
    return x_is_far(work) ? on->far_line : on->near_line;
}

static double column_cost(const spri_workload *work) {
    const bool is_wide = x_row_bytes(work) > machine_of(work)->line_bytes;
    return work->options.columns > 1 && (is_wide || x_is_far(work))
               ? LAST_CACHE_SHARE * x_row_bytes(work)
               : COLUMN_BYTES;
}

double spri_product_cost(const spri_workload *work, spri_locality locality) {
    const machine *on = machine_of(work);
    const spr_matrix csr = spri_as_csr(work->a);
    const double x_row = x_row_bytes(work);
    double entry =
        on->index_bytes + locality.columns * column_cost(work) + locality.waste * line_cost(work);
    if (work->has_values)
        entry += (double)spr_type_size(work->options.storage);
    if (work->options.columns > 1)
        entry += FIRST_CACHE_SHARE * x_row;
    if (csr.rows > MEMORISED_ROWS && !spri_takes_strands(work))
        entry += locality.changes * on->change;
    return on->start + (double)csr.nnz * entry + (double)csr.rows * x_row;
}

bool spri_vectors_are_long(const spri_workload *work) {
    return spri_outgrows_cache((double)spri_max(work->a->rows, work->a->cols) * x_row_bytes(work),
                               cache_bytes(work));
}

double spri_permuting_cost(const spri_workload *work, spri_locality locality) {
    const machine *on = machine_of(work);
    if (work->options.order == SPR_PERMUTED_ORDER)
        return 0;
    const spr_matrix csr = spri_as_csr(work->a);
    const double values = (double)(csr.rows + csr.cols);
    if (spri_takes_strands(work))
        return (double)csr.nnz * (locality.columns * STRAND_MOVE - STRAND_SAVING) +
               (double)csr.rows * STRAND_MOVE;
    double mapping = 0;
    if (work->options.columns > 1) {
        const bool splits_lines = fmod(x_row_bytes(work), on->line_bytes) > 0 &&
                                  (double)csr.rows * x_row_bytes(work) > cache_bytes(work);
        mapping = on->mapped_share * x_row_bytes(work) * (double)csr.nnz +
                  (splits_lines ? on->partial_line * (double)csr.rows : 0);
    }
    /* Rows of x and y that fill whole lines cost little more for being scattered. */
    if (x_row_bytes(work) > on->line_bytes)
        return values * on->near_move + mapping;
    const double reads =
        fmin(locality.columns * (double)csr.nnz, (double)spri_reads_to_pack_x(csr.cols));
    return values * (spri_vectors_are_long(work) ? on->far_move : on->near_move) +
           reads * on->mapped_read + mapping;
}

double spri_ordering_cost(const spri_workload *work, const char *method) {
    const machine *on = machine_of(work);
    const double nnz = (double)work->a->nnz;
    const double rows = (double)work->a->rows;
    if (strcmp(method, "cluster") == 0)
        return on->cluster_start + on->cluster_row * rows + CLUSTER_ENTRY * nnz;
    if (strcmp(method, "kway") == 0)
        return on->kway_start + KWAY_ENTRY * nnz;
    if (strcmp(method, "boba") == 0)
        return CLUSTER_ENTRY * nnz;
    if (strcmp(method, "degree") == 0)
        return DEGREE_ENTRY * nnz;
    return RCM_ENTRY * nnz + on->rcm_level * sqrt(rows);
}
