/** @file
 * Choosing an ordering, and a plan, for a product. */
#ifndef SPREORDER_CHOOSE_H
#define SPREORDER_CHOOSE_H

#include "spreorder/plan.h"
#include "spreorder/reorder.h"

SPR_BEGIN_C

/** Makes the best new `plan` for products by `matrix` whose x and y are numbered in `order`. It is
 * that of spr_choose_ordering and spr_plan_create, with the matrix converted and moved only once.
 * The plan serves the other order too. spr_plan_ordering gives its ordering, which is the
 * identity if none would gain. `choice` may be NULL.
 * @return The errors of spr_plan_create, or SPR_ERROR_ARGUMENT if `options` sets
 * `already_permuted`. */
SPR_API spr_status spr_choose_plan(const spr_matrix *matrix, spr_order order,
                                   const spr_plan_options *options, const spr_policy *policy,
                                   spr_plan **plan, spr_choice *choice, spr_error *error);

/** The method "auto". It makes the new `ordering` of `matrix` under which the products that
 * `options` describes should take least time, finding it included. `order` is how their x and y
 * will be numbered. The choice rests on the pattern and not on a clock, so it repeats, and so do
 * the products' bits. `choice` may be NULL.
 * @return SPR_OK, or one of the common errors. */
SPR_API spr_status spr_choose_ordering(const spr_matrix *matrix, spr_order order,
                                       const spr_plan_options *options, const spr_policy *policy,
                                       spr_ordering **ordering, spr_choice *choice,
                                       spr_error *error);

SPR_END_C
#endif
