/* What the tests of the GPU's formats share. */
#ifndef TESTS_MULTIPLY_FORMATS_H
#define TESTS_MULTIPLY_FORMATS_H

#include "multiply/plan.h"
#include "support/model.h"

/* A plan that holds `b` as it is, and takes it for another matrix under a random ordering. */
spr_plan *plan_in(spri_format format, const spr_matrix *b, spr_type type);

void assert_encoding(const spr_plan *plan, const char *words);

/* Multiplies in both orders. Columns that no entry uses hold NaN, as does y. */
void check_products(spr_plan *plan, model b);

/* Gives `b` and the plan new values, and multiplies. */
void check_update(spr_plan *plan, model b);

#endif
