/* What the tests of the GPU's formats share. */
#ifndef TESTS_MULTIPLY_FORMATS_H
#define TESTS_MULTIPLY_FORMATS_H

#include "multiply/plan.h"
#include "support/cards.h"
#include "support/model.h"

/* Row i has lengths[i % count] runs of `run` adjacent columns, with gaps between the runs. */
model of_lengths(int64_t rows, const int *lengths, int count, int run, spr_type type);

/* The same, of the `type` in scope. */
#define LENGTHS(rows, run, ...)                                                                    \
    of_lengths(rows, (const int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})), run, type)

/* A plan that holds `b` as it is, and takes it for another matrix under a random ordering. */
spr_plan *plan_in(const char *format, const spr_matrix *b, spr_type type);

void assert_encoding(const spr_plan *plan, const char *words);

/* Multiplies in both orders. Columns that no entry uses hold NaN, as does y. */
void check_products(spr_plan *plan, model b);

/* Gives `b` and the plan new values, and multiplies. */
void check_update(spr_plan *plan, model b);

#endif
