/* An adjacency's calls, against sums over the plain list of edges. Operands are small whole
 * numbers, so only a result's last rounding can differ. */
#include "multiply/adjacency/adjacency.h"
#include "multiply/formats.h"

#include <math.h>

static const spr_type TYPES[] = {SPR_F32,  SPR_F64,         SPR_F16,
                                 SPR_BF16, SPR_COMPLEX_F32, SPR_COMPLEX_F64};

/* Heads, and the columns of each. They fill every width of pack, and one strip or several. */
static const int SHAPES[][2] = {{1, 1},   {1, 2}, {1, 7}, {1, 12}, {1, 47}, {1, 64}, {1, 100},
                                {1, 300}, {4, 1}, {3, 2}, {2, 5},  {4, 8},  {5, 72}};

static bool is_complex(spr_type type) {
    return type == SPR_COMPLEX_F32 || type == SPR_COMPLEX_F64;
}

typedef struct trial {
    model a; /* as the call sees it */
    spr_adjacency *adjacency;
    spr_aggregation how;
    spr_type type;
    spr_type value_type;
    int64_t heads;
    int64_t width;
} trial;

static model edges_of(int kind) {
    const spr_type type = SPR_PATTERN;
    switch (kind) {
    case 0: return empty_model(5, 3, 0);
    case 1: return LENGTHS(300, 1, 0, 1, 3, 4, 5, 0, 0, 64, 8, 9); /* sorted by row */
    case 2: return LENGTHS(4, 1, 0, 2501, 2);
    default:
        return random_model(1 + random_below(90), 1 + random_below(60), random_below(900), type);
    }
}

static trial start(int seed) {
    seed_random(seed);
    const int *shape = SHAPES[seed % COUNT(SHAPES)];
    trial self = {edges_of((int)random_below(6)), .how = SPR_AGGREGATION_INIT,
                  .type = TYPES[seed % COUNT(TYPES)], .heads = shape[0],
                  .width = (int64_t)shape[0] * shape[1]};
    self.value_type = spr_type_size(self.type) == 2 && random_below(2) ? SPR_F32 : self.type;
    const model a = self.a;
    const spr_ordering *ordering =
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols));
    OK(spr_adjacency_create(here,
                            view_of(a, SPR_COO, seed % 2 ? SPR_32_32 : SPR_64_64, SPR_PATTERN),
                            random_below(2) ? ordering : NULL, &self.adjacency, &error));
    self.how.transposed = random_below(2);
    for (int64_t k = 0; self.how.transposed && k < a.count; k++)
        a.entries[k] = (entry){a.entries[k].col, a.entries[k].row, 1};
    self.a.rows = self.how.transposed ? a.cols : a.rows;
    self.a.cols = self.how.transposed ? a.rows : a.cols;
    return self;
}

static spr_array *by_row(spr_type type, int64_t rows, int64_t cols, const double complex *values) {
    return array_of(type, SPR_ROW_MAJOR, rows, cols, values);
}

static spr_array *unset(spr_type type, int64_t rows, int64_t cols) {
    double complex *values = temporary(rows * cols, sizeof *values);
    for (int64_t i = 0; i < rows * cols; i++)
        values[i] = type == SPR_I32 ? -1 : NAN;
    return by_row(type, rows, cols, values);
}

static void assert_rounded(const spr_array *array, const double complex *expected) {
    const spr_array_view view = spr_array_get_view(array);
    const double unit = view.type == SPR_BF16                                  ? 0x1p-8
                        : view.type == SPR_F16                                 ? 0x1p-11
                        : view.type == SPR_F32 || view.type == SPR_COMPLEX_F32 ? 0x1p-19
                                                                               : 0x1p-46;
    const double least = view.type == SPR_F16 ? 0x1p-24 : 0x1p-120;
    const double complex *found = values_of(array);
    for (int64_t i = 0; i < view.rows * view.cols; i++)
        if (found[i] != expected[i] && !(isnan(creal(found[i])) && isnan(creal(expected[i]))) &&
            !(cabs(found[i] - expected[i]) <= 1.01 * unit * cabs(expected[i]) + least))
            ck_abort_msg("value %d is %g, not %g", (int)i, creal(found[i]), creal(expected[i]));
}

static double complex term_of(const trial *self, const double complex *values,
                              const double complex *x, int64_t k, int64_t col) {
    const double complex value =
        values ? values[col * self->heads / self->width * self->a.count + k] : 1;
    const double complex operand = x[col * self->a.cols + self->a.entries[k].col];
    return is_complex(self->type) ? value * operand : creal(value) * creal(operand);
}

/* `wins` has a factor for each term, or is NULL. */
static double complex *aggregate(const trial *self, const double complex *values,
                                 const double complex *x, const double *wins) {
    const model a = self->a;
    const spr_reduction how = self->how.reduction;
    double complex *y = temporary(a.rows * self->width, sizeof *y);
    int64_t *counts = temporary(a.rows * self->width, sizeof *counts);
    for (int64_t col = 0; col < self->width; col++)
        for (int64_t k = 0; k < a.count; k++) {
            const int64_t at = col * a.rows + a.entries[k].row;
            const double complex term =
                term_of(self, values, x, k, col) * (wins ? wins[col * a.count + k] : 1);
            const double lead = (how == SPR_REDUCE_MAX ? 1 : -1) * creal(term - y[at]);
            if (how < SPR_REDUCE_MAX)
                y[at] += term;
            else if (counts[at] == 0 || isnan(creal(term)) || lead > 0)
                y[at] = term;
            counts[at]++;
        }
    for (int64_t at = 0; how == SPR_REDUCE_MEAN && at < a.rows * self->width; at++)
        y[at] /= fmax((double)counts[at], 1);
    return y;
}

static void check_product(const trial *self, const double complex *values, const double complex *x,
                          const double *wins) {
    spr_array *y = unset(self->type, self->a.rows, self->width);
    OK(spr_adjacency_multiply(self->adjacency, &self->how,
                              values ? by_row(self->value_type, self->a.count, self->heads, values)
                                     : NULL,
                              by_row(self->type, self->a.cols, self->width, x), y, &error));
    assert_rounded(y, aggregate(self, values, x, wins));
}

static void check_sample(const trial *self, const double *wins) {
    const model a = self->a;
    const double complex *left = random_values(a.rows * self->width, self->type);
    const double complex *right = random_values(a.cols * self->width, self->type);
    double complex *expected = temporary(a.count * self->heads, sizeof *expected);
    for (int64_t col = 0; col < self->width; col++)
        for (int64_t k = 0; k < a.count; k++)
            expected[col * self->heads / self->width * a.count + k] +=
                left[col * a.rows + a.entries[k].row] *
                conj(right[col * a.cols + a.entries[k].col]) * (wins ? wins[col * a.count + k] : 1);
    spr_array *values = unset(self->value_type, a.count, self->heads);
    OK(spr_adjacency_sample(self->adjacency, &self->how,
                            by_row(self->type, a.rows, self->width, left),
                            by_row(self->type, a.cols, self->width, right), values, &error));
    assert_rounded(values, expected);
}

TEST(each_reduction_of_edges_is_right, EVERYWHERE, 2 * COUNT(TYPES) * COUNT(SHAPES)) {
    trial self = start(_i);
    const model a = self.a;
    double complex *x = random_values(a.cols * self.width, self.type);
    if (!is_complex(self.type)) { /* each must reach just the rows that use it */
        x[random_below(a.cols * self.width)] = NAN;
        x[random_below(a.cols * self.width)] = -INFINITY;
    }
    for (int how = 0; how <= (is_complex(self.type) ? SPR_REDUCE_MEAN : SPR_REDUCE_MIN); how++) {
        self.how.reduction = (spr_reduction)how;
        spri_multiplier *multiplier = self.adjacency->directions[self.how.transposed].multiplier;
        if (multiplier && IS_REAL_GPU(here) && _i >= COUNT(TYPES) * COUNT(SHAPES))
            multiplier->pads_x_from = 1; /* as a large graph does */
        check_product(&self,
                      random_below(4) ? random_values(a.count * self.heads, self.type) : NULL, x,
                      NULL);
    }
    check_sample(&self, NULL);
    spr_adjacency_free(self.adjacency);
}

TEST(winners_are_all_the_terms_that_tie, EVERYWHERE, COUNT(TYPES) * COUNT(SHAPES)) {
    trial self = start(_i);
    const model a = self.a;
    if (is_complex(self.type))
        self.type = self.value_type = SPR_F32;
    const double complex *values = random_values(a.count * self.heads, self.type);
    const double complex *x = random_values(a.cols * self.width, self.type);
    self.how.reduction = random_below(2) ? SPR_REDUCE_MAX : SPR_REDUCE_MIN;
    const double complex *y = aggregate(&self, values, x, NULL);
    spr_array *winners = unset(SPR_I32, a.count, (self.width + 31) / 32);
    OK(spr_adjacency_find_winners(self.adjacency, &self.how,
                                  by_row(self.value_type, a.count, self.heads, values),
                                  by_row(self.type, a.cols, self.width, x),
                                  by_row(self.type, a.rows, self.width, y), winners, &error));
    const double complex *words = values_of(winners);
    double *wins = temporary(a.count * self.width, sizeof *wins);
    for (int64_t col = 0; col < self.width; col++)
        for (int64_t k = 0; k < a.count; k++) {
            const bool ties =
                term_of(&self, values, x, k, col) == y[col * a.rows + a.entries[k].row];
            wins[col * a.count + k] = ties;
            if (((uint32_t)(int32_t)creal(words[col / 32 * a.count + k]) >> col % 32 & 1) != ties)
                ck_abort_msg("edge %d has the wrong bit in column %d", (int)k, (int)col);
        }
    self.how.reduction = SPR_REDUCE_SUM;
    self.how.winners = winners;
    check_product(&self, _i % 5 ? values : NULL, random_values(a.cols * self.width, self.type),
                  wins);
    check_sample(&self, wins);
    spr_adjacency_free(self.adjacency);
}

TEST(a_softmax_is_over_each_row, EVERYWHERE, COUNT(TYPES) * COUNT(SHAPES)) {
    const trial self = start(_i);
    const model a = self.a;
    const spr_type type = is_complex(self.type) ? SPR_F32 : self.type;
    double complex *scores = random_values(a.count * self.heads, type);
    double complex *expected = temporary(a.count * self.heads, sizeof *expected);
    double *sums = temporary(a.rows * self.heads, sizeof *sums);
    const double shift = type == SPR_F64 ? 2000 : 200; /* whose exponential would overflow */
    for (int64_t i = 0; i < a.count * self.heads; i++) {
        const double odd =
            (double[]){-INFINITY, -INFINITY, INFINITY, NAN}[random_below(a.count < 900 ? 4 : 2)];
        scores[i] = random_below(100) ? creal(scores[i]) + shift : odd;
        expected[i] = creal(scores[i]) == INFINITY ? NAN : exp(creal(scores[i]) - shift);
        sums[i / a.count * a.rows + a.entries[i % a.count].row] += creal(expected[i]);
    }
    for (int64_t i = 0; i < a.count * self.heads; i++)
        expected[i] = creal(expected[i]) / sums[i / a.count * a.rows + a.entries[i % a.count].row];
    spr_array *weights = unset(type, a.count, self.heads);
    OK(spr_adjacency_softmax(self.adjacency, &self.how, by_row(type, a.count, self.heads, scores),
                             weights, &error));
    assert_rounded(weights, expected);
    spr_adjacency_free(self.adjacency);
}

TEST(an_adjacency_names_each_mistake, EVERYWHERE, 1) {
    spr_adjacency *adjacency;
    const model outside = MODEL(2, 3, {0, 1, 1}, {2, 0, 1}), a = MODEL(2, 3, {0, 1, 1}, {1, 0, 1});
    spr_matrix_view edges = view_of(a, SPR_COO, SPR_64_64, SPR_PATTERN);
    FAILS(SPR_ERROR_DATA, "row_indices[1] is 2",
          spr_adjacency_create(here, view_of(outside, SPR_COO, SPR_32_32, SPR_PATTERN), NULL,
                               &adjacency, &error));
    FAILS(SPR_ERROR_ARGUMENT, "as COO",
          spr_adjacency_create(here, view_of(a, SPR_CSR, SPR_32_32, SPR_PATTERN), NULL, &adjacency,
                               &error));
    FAILS(SPR_ERROR_MISMATCH, "has length 4",
          spr_adjacency_create(here, edges,
                               ordering_of(4, random_permutation(4), 4, random_permutation(4)),
                               &adjacency, &error));
    edges.cols = INT64_C(1) << 31;
    FAILS(SPR_ERROR_RANGE, "under 2^31",
          spr_adjacency_create(here, edges, NULL, &adjacency, &error));
    edges.cols = 3;
    OK(spr_adjacency_create(here, edges, NULL, &adjacency, &error));
    spr_array *x = unset(SPR_F32, 3, 4), *y = unset(SPR_F32, 2, 4),
              *complex_y = unset(SPR_COMPLEX_F32, 2, 4);
    spr_aggregation how = SPR_AGGREGATION_INIT;
#define MULTIPLY(values, x, y) spr_adjacency_multiply(adjacency, &how, values, x, y, &error)
    FAILS(SPR_ERROR_MISMATCH, "`x` is 2 x 4 of f32, not 3 x 4", MULTIPLY(NULL, y, x));
    FAILS(SPR_ERROR_MISMATCH, "`y` is 2 x 4 of cf32", MULTIPLY(NULL, x, complex_y));
    FAILS(SPR_ERROR_MISMATCH, "3 heads cannot share 4", MULTIPLY(unset(SPR_F32, 2, 3), x, y));
    FAILS(SPR_ERROR_MISMATCH, "`values` is 2 x 1 of f16", MULTIPLY(unset(SPR_F16, 2, 1), x, y));
    FAILS(SPR_ERROR_ARGUMENT, "overlap", MULTIPLY(y, x, y));
    FAILS(SPR_ERROR_MISMATCH, "stored by row",
          MULTIPLY(NULL, array_of(SPR_F32, SPR_COLUMN_MAJOR, 3, 4, values_of(x)), y));
    FAILS(SPR_ERROR_MISMATCH, "floating-point", MULTIPLY(NULL, unset(SPR_I32, 3, 4), y));
    how.reduction = SPR_REDUCE_MAX;
    FAILS(SPR_ERROR_MISMATCH, "real", MULTIPLY(NULL, unset(SPR_COMPLEX_F32, 3, 4), complex_y));
    how.winners = unset(SPR_I32, 2, 1);
    FAILS(SPR_ERROR_ARGUMENT, "only with a sum", MULTIPLY(NULL, x, y));
    spr_adjacency_free(adjacency);
}
