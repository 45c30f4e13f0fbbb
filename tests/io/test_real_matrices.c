/* The files in $SPREORDER_MATRICES against the facts.tsv beside them. */
#include "multiply/plan.h"
#include "support/model.h"

#include <math.h>
#include <stdlib.h>

enum { ON_REAL_MATRICES = ON_CPU | ON_GPU | NEEDS_MATRICES | NEEDS_LIBARCHIVE };

enum { FILE_NAME, ROWS = 2, COLS, NNZ, COMPONENTS = 7, BANDWIDTH, SCIPY_BANDWIDTH, NORM, FACTS };

/* Reads the next file's facts. A dash becomes -1. */
static const char *next_facts(FILE *table, double *facts) {
    enum { ROOM = 1024 };
    char *line = temporary(ROOM, 1);
    if (!fgets(line, ROOM, table))
        return NULL;
    char *rest = line;
    for (int column = 0; column < FACTS; column++) {
        const char *cell = strsep(&rest, "\t");
        ck_assert_ptr_nonnull(cell);
        facts[column] = strcmp(cell, "-") == 0 ? -1 : strtod(cell, NULL);
    }
    return line;
}

static double norm_of_product(const spr_matrix *a, const spr_ordering *ordering) {
    const spr_matrix_view view = spr_matrix_get_view(a);
    double complex *x = temporary(view.rows + view.cols, sizeof *x);
    for (int64_t j = 0; j < view.cols; j++)
        x[j] = (double)(1 + j % 7);
    spr_plan *plan;
    OK(spr_plan_create(a, ordering, NULL, NULL, &plan, &error));
    const spr_type type = keep_plan(plan)->options.type;
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, view.rows, 1, x);
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                         array_of(type, SPR_COLUMN_MAJOR, view.cols, 1, x), 0, y, &error));
    const double complex *values = values_of(y);
    long double sum = 0;
    for (int64_t row = 0; row < view.rows; row++)
        sum += creal(values[row] * conj(values[row]));
    return (double)sqrtl(sum);
}

static spr_features features_of(const spr_matrix *a) {
    spr_features features = SPR_FEATURES_INIT;
    OK(spr_matrix_analyze(a, SPR_FEATURE_BAND | SPR_FEATURE_COMPONENTS, NULL, &features, &error));
    return features;
}

/* Calls `visit` for each file, and returns the mean of the results that are numbers. */
static double for_each_file(double (*visit)(const char *, const spr_matrix *, const double *, int),
                            int loop) {
    FILE *table = fopen(real_matrix_path("facts.tsv"), "r");
    ck_assert_ptr_nonnull(table);
    double facts[FACTS];
    double sum = 0;
    int count = 0;
    ck_assert_ptr_nonnull(next_facts(table, facts));
    for (const char *name; (name = next_facts(table, facts));) {
        spr_matrix *a;
        OK(spr_matrix_read(here, spr_from_path(real_matrix_path(name)), NULL, &a, &error));
        const double result = visit(name, keep_matrix(a), facts, loop);
        sum += isnan(result) ? 0 : result;
        count += !isnan(result);
    }
    fclose(table);
    ck_assert_int_gt(count, 0);
    return sum / count;
}

static double check_facts(const char *name, const spr_matrix *a, const double *facts, int method) {
    const spr_matrix_view view = spr_matrix_get_view(a);
    const spr_features found = features_of(a);
    ck_assert_msg(view.rows == (int64_t)facts[ROWS] && view.cols == (int64_t)facts[COLS] &&
                      view.nnz == (int64_t)facts[NNZ] &&
                      found.components == (int64_t)facts[COMPONENTS] &&
                      found.bandwidth == (int64_t)facts[BANDWIDTH],
                  "%s: wrong shape or features", name);
    const double norm = norm_of_product(a, reordered(a, spr_method_name(method), NULL));
    ck_assert_msg(fabs(norm / facts[NORM] - 1) < 1e-12, "%s: the norm is %.17g", name, norm);
    return 0;
}

TEST(every_method_gives_the_known_product, ON_REAL_MATRICES | NEEDS_METIS | NEEDS_AMD, 15) {
    for_each_file(check_facts, _i);
}

static double log_band_ratio(const char *name, const spr_matrix *a, const double *facts,
                             int effort) {
    if (facts[SCIPY_BANDWIDTH] < 0)
        return NAN;
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.rcm_effort = (spr_effort)effort;
    spr_matrix *b;
    OK(spr_matrix_permute(a, reordered(a, "rcm", &options), SPR_BOTH_SIDES, NULL, &b, &error));
    const double band = (double)features_of(keep_matrix(b)).bandwidth;
    ck_assert_msg(effort == SPR_EFFORT_NORMAL || band <= facts[BANDWIDTH], "%s grew wider", name);
    return log(band / facts[SCIPY_BANDWIDTH]);
}

static double log_profile_ratio(const char *name, const spr_matrix *a, const double *facts,
                                int unused) {
    (void)name, (void)unused;
    if (facts[ROWS] != facts[COLS])
        return NAN;
    double logs[2];
    for (int i = 0; i < 2; i++) {
        spr_matrix *b;
        OK(spr_matrix_permute(a, reordered(a, i ? "rcm" : "sloan", NULL), SPR_BOTH_SIDES, NULL, &b,
                              &error));
        logs[i] = log((double)features_of(keep_matrix(b)).profile);
    }
    return logs[0] - logs[1];
}

TEST(sloans_profile_is_smaller_than_rcms, ON_CPU | NEEDS_MATRICES, 1) {
    ck_assert_double_le(exp(for_each_file(log_profile_ratio, 0)), 0.65);
}

TEST(rcm_is_narrower_than_scipys, ON_REAL_MATRICES, 2) {
    ck_assert_double_le(exp(for_each_file(log_band_ratio, _i)),
                        _i == SPR_EFFORT_HIGH ? 0.90 : 0.97);
}
