/** @file
 * The product of two sparse matrices. docs/matmul.md has the method. */
#ifndef SPREORDER_MATMUL_H
#define SPREORDER_MATMUL_H

#include "spreorder/matrix.h"
#include "spreorder/policy.h"

SPR_BEGIN_C

/** Makes a new CSR `result`, equal to `a` times `b`, on the CPU or a GPU as the policy allows. The
 * operands have any layout and context. It has every entry that a term reaches, even one that
 * cancels, and each is summed in the order of A's row. Two patterns give a pattern. Else it is in
 * single precision if no operand has more, and complex if either is; integers count as f64.
 * @retval SPR_ERROR_MISMATCH The columns of A are not the rows of B.
 * @retval SPR_ERROR_RANGE An operand has 2^31 - 1 rows or columns, or more.
 * @return A result that cannot fit is refused before it is allocated, with its size. */
SPR_API spr_status spr_matmul(const spr_matrix *a, const spr_matrix *b, const spr_policy *policy,
                              spr_matrix **result, spr_error *error);

/** The same for new values of `a` and `b`, which is quicker as it finds no pattern. The new
 * `result` shares that of `like`, such as an earlier result, whose values are ignored. An entry
 * that no term reaches is zero.
 * @retval SPR_ERROR_MISMATCH `like` has another shape, or lacks an entry of the product.
 * @return The errors of spr_matmul. */
SPR_API spr_status spr_matmul_refill(const spr_matrix *a, const spr_matrix *b,
                                     const spr_matrix *like, const spr_policy *policy,
                                     spr_matrix **result, spr_error *error);

SPR_END_C
#endif
