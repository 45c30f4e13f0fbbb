/* A plain list of entries, with serial references that share no code with the library. */
#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include "support/harness.h"

#include <complex.h>

typedef struct entry {
    int64_t row;
    int64_t col;
    double complex value;
} entry;

typedef struct model {
    int64_t rows;
    int64_t cols;
    int64_t count;
    entry *entries;
} model;

#define MODEL(rows, cols, ...)                                                                     \
    ((model){rows, cols, COUNT(((entry[]){__VA_ARGS__})), (entry[]){__VA_ARGS__}})

extern const spr_type MATRIX_TYPES[6];
extern const spr_type FLOATING_TYPES[4];

void seed_random(int seed);
int64_t random_below(int64_t limit);

/* A small whole number, complex if the type is, so that sums are exact in every type and order. */
double complex random_value(spr_type type);
int64_t *random_permutation(int64_t length);

model empty_model(int64_t rows, int64_t cols, int64_t capacity);
void add_entry(model *a, int64_t row, int64_t col, double complex value);

/* Unsorted, with repeats, empty rows, and one row and column that are much fuller. */
model random_model(int64_t rows, int64_t cols, int64_t count, spr_type type);

/* Sorted by row and column, with repeats summed; for a pattern, merged. */
model canonical(model a, spr_type type);
model without_zeros(model a);
model transposed(model a);
model permuted(model a, const int64_t *row_new_of_old, const int64_t *col_new_of_old);
int64_t bandwidth_of(model a);

/* The model's entries in host arrays, keeping their order within each row or column. */
spr_matrix_view view_of(model a, spr_layout layout, spr_widths widths, spr_type type);
spr_matrix *matrix_of(model a, spr_layout layout, spr_widths widths, spr_type type);
spr_matrix *csr_of(model a);

/* A matrix's entries as they are stored, but by row if it is a CSC. Checks that they are sorted. */
model model_of(const spr_matrix *matrix);
void assert_same(model found, model expected);

spr_matrix *converted(const spr_matrix *matrix, spr_layout layout, spr_context *context);
spr_matrix *converted_to(const spr_matrix *matrix, spr_target target);
spr_layout_view layout_view_of(const spr_matrix *matrix);
spr_matrix *generated(const char *family, int64_t extent, bool scramble);
spr_ordering *ordering_of(int64_t rows, const int64_t *row_new_of_old, int64_t cols,
                          const int64_t *col_new_of_old);
spr_ordering *reordered(const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options);
int64_t *map_of(const spr_ordering *ordering, spr_side side, spr_direction direction);

/* Of an f16 or a bf16. */
double half_value(spr_type type, uint16_t bits);

/* `values` are by column. */
spr_array *array_of(spr_type type, spr_storage storage, int64_t rows, int64_t cols,
                    const double complex *values);
double complex *values_of(const spr_array *array);
double complex *random_values(int64_t count, spr_type type);
void assert_values(const spr_array *array, const double complex *expected);

/* A x, by column. */
double complex *product_of(model a, const double complex *x, int64_t columns);

spr_source text_source(const char *text, const char *name);
spr_matrix *read_text(const char *text, const char *name, const spr_read_options *options);

#endif
