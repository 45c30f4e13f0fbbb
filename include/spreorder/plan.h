/** @file
 * Products: y = alpha op(A) x + beta y. */
#ifndef SPREORDER_PLAN_H
#define SPREORDER_PLAN_H

#include "spreorder/ordering.h"

SPR_BEGIN_C

/** A matrix prepared for repeated products. It holds an *encoding* of the matrix for the products
 * that its options name, and adds others as they are needed. It runs one product at a time. */
typedef struct spr_plan spr_plan;

/** The code that a plan runs. */
typedef enum spr_kernel {
    SPR_KERNEL_TUNED = 0,    /**< our own formats on a GPU, OpenMP on the CPU */
    SPR_KERNEL_CUSPARSE = 1, /**< GPU only, and under 2^30 rows */
    SPR_KERNEL_WARP = 2      /**< GPU only: a warp a row, the textbook baseline */
} spr_kernel;

/** The op of op(A). */
typedef enum spr_operation {
    SPR_NO_TRANSPOSE = 0,       /**< A */
    SPR_TRANSPOSE = 1,          /**< A^T */
    SPR_CONJUGATE_TRANSPOSE = 2 /**< A^H */
} spr_operation;

/** How x and y are numbered. Iterative codes permute once and stay in the permuted order. */
typedef enum spr_order {
    SPR_ORIGINAL_ORDER = 0, /**< as the matrix was given */
    SPR_PERMUTED_ORDER = 1  /**< as spr_array_permute leaves them */
} spr_order;

/** Options for making a plan. */
typedef struct spr_plan_options {
    size_t size;             /**< set by the initial value */
    spr_kernel kernel;       /**< ours, or one to compare with */
    spr_operation operation; /**< plain or transposed */
    /** Of x, y and the arithmetic: a floating-point type. SPR_TYPE_AUTO is the matrix's own, or
     * f64 for a pattern or integers. */
    spr_type type;
    int64_t columns;       /**< the width of x to tune for. Any other width works too */
    bool already_permuted; /**< the matrix passed is B, so the ordering serves only x and y */
    int64_t calls;         /**< the products expected; 0: many. For a few, a plan prepares less */
    /** Of the values that the plan holds. SPR_TYPE_AUTO is `type`, and loses nothing. SPR_F32 in a
     * plan of f64 ROUNDS each value to 24 bits, in updates too, and refuses one that f32 cannot
     * hold. x, y and the arithmetic stay f64. */
    spr_type storage;
    spr_order order; /**< the order to tune for. The other works too */
} spr_plan_options;
/** The initial value of an spr_plan_options. */
#define SPR_PLAN_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(spr_plan_options), SPR_KERNEL_TUNED, SPR_NO_TRANSPOSE, SPR_TYPE_AUTO, 1, false, 0,  \
            SPR_TYPE_AUTO, SPR_PERMUTED_ORDER                                                      \
    }

/** Makes a new `plan` of `matrix`, which is A in its original order. The plan applies `ordering`,
 * which may be NULL. Both may be freed afterwards, though a plan may go on sharing the matrix's
 * arrays. See spr_plan_trim.
 * @retval SPR_ERROR_MISMATCH The ordering is for another shape.
 * @retval SPR_ERROR_RANGE A value does not fit the plan's type or storage.
 * @retval SPR_ERROR_UNSUPPORTED The cuSPARSE kernel cannot be loaded, or cannot take so many
 * rows. */
SPR_API spr_status spr_plan_create(const spr_matrix *matrix, const spr_ordering *ordering,
                                   const spr_plan_options *options, const spr_policy *policy,
                                   spr_plan **plan, spr_error *error);

/** Frees `plan`. Products that it has queued still run. */
SPR_API void spr_plan_free(spr_plan *plan);

/** Replaces the values of `plan` with those of `matrix`, in any layout, type and context. The
 * first update builds a map with an index for each entry, and may move the plan's values. So may
 * one that breaks a symmetry which the plan has used. All others write in place, so a CUDA graph
 * stays valid. A failed update leaves the old values.
 * @retval SPR_ERROR_ARGUMENT The values would move from under a graph that captured a product.
 * @retval SPR_ERROR_MISMATCH The pattern is not the one that the plan was made from.
 * @retval SPR_ERROR_RANGE A value does not fit the plan's type or storage. */
SPR_API spr_status spr_plan_update(spr_plan *plan, const spr_matrix *matrix,
                                   const spr_policy *policy, spr_error *error);

/** Updates `plan` as spr_plan_update does, and fixes the order in which spr_plan_update_values
 * takes values: that of the array of them in `matrix`, padding included.
 * @return The errors of spr_plan_update, or SPR_ERROR_UNSUPPORTED unless the matrix is a CSR,
 * CSC, COO, BSR or either ELL. */
SPR_API spr_status spr_plan_bind(spr_plan *plan, const spr_matrix *matrix, const spr_policy *policy,
                                 spr_error *error);

/** Replaces the values of `plan` with `values`, a vector of any type and context, in the order
 * that spr_plan_bind fixed. No pattern is looked at. A failed update leaves the old values.
 * @retval SPR_ERROR_ARGUMENT spr_plan_bind has not been called.
 * @retval SPR_ERROR_MISMATCH The vector has another length.
 * @retval SPR_ERROR_RANGE A value does not fit the plan's type or storage. */
SPR_API spr_status spr_plan_update_values(spr_plan *plan, const spr_array *values,
                                          spr_error *error);

/** One product y = alpha op(A) x + beta y. */
typedef struct spr_product {
    size_t size;             /**< set by the initial value */
    spr_operation operation; /**< on A as it was given, whatever the plan's own operation */
    spr_order order;         /**< of x and y */
    spr_complex alpha;       /**< must be real for real operands */
    spr_complex beta;        /**< likewise. If it is 0, y is not read */
    /** A cudaStream_t of the plan's GPU; NULL is the context's, and the CPU ignores it. The plan
     * orders its own products, updates and release, whatever their streams, unless they are
     * captured in a graph. You order the use of x and y. */
    void *stream;
} spr_product;
/** The initial value of an spr_product: y = A x in the original order. */
#define SPR_PRODUCT_INIT                                                                           \
    { sizeof(spr_product), SPR_NO_TRANSPOSE, SPR_ORIGINAL_ORDER, {1, 0}, {0, 0}, NULL }

/** Does any `product` with `plan`; NULL is y = A x. `x` and `y` have one floating-point type, any
 * number of columns and either storage order. With f16 or bf16, the values and the sums are f32.
 * The first product of a new operation, type or width does spr_plan_prepare. On a GPU, later ones
 * only queue work. Each gives the same bits every time.
 * @return The errors of spr_plan_prepare.
 * @retval SPR_ERROR_MISMATCH x or y has another context or shape than the plan needs, or is real
 * while the matrix or a factor is complex.
 * @retval SPR_ERROR_ARGUMENT They overlap, or y was borrowed read-only, or a graph is capturing a
 * product that has not run before. */
SPR_API spr_status spr_plan_apply(spr_plan *plan, const spr_product *product, const spr_array *x,
                                  spr_array *y, spr_error *error);

/** Sets `y` = `alpha` op(A) `x` + `beta` `y` in `order`, for the operation and the type that `plan`
 * was made for. It takes a wider x than was planned in several passes, so it allocates nothing,
 * unless spr_plan_prepare has dropped its encoding.
 * @return The errors of spr_plan_apply, or SPR_ERROR_MISMATCH for another type. */
SPR_API spr_status spr_plan_multiply(spr_plan *plan, spr_order order, double alpha,
                                     const spr_array *x, double beta, spr_array *y,
                                     spr_error *error);

/** Sets `y` = `alpha` op(A) `x` + `beta` `y` in `order`, as spr_plan_multiply does with `plan`, but
 * for complex factors and on a `stream` as in spr_product.
 * @return The errors of spr_plan_multiply. */
SPR_API spr_status spr_plan_multiply_on(spr_plan *plan, spr_order order, spr_complex alpha,
                                        const spr_array *x, spr_complex beta, void *stream,
                                        spr_array *y, spr_error *error);

/** Gives `plan` an encoding for `product` with `columns` of `type`, unless it has one. Where it
 * would then hold over three times the CSR, it drops those for other widths or types, the longest
 * unused first. One that is needed again is rebuilt, and then stays.
 * @retval SPR_ERROR_RANGE A value does not fit the type.
 * @retval SPR_ERROR_UNSUPPORTED The plan has been trimmed. Or the type has 16 bits, and a GPU has
 * another kernel than the tuned one, or 2^31 rows or columns. */
SPR_API spr_status spr_plan_prepare(spr_plan *plan, const spr_product *product, spr_type type,
                                    int64_t columns, spr_error *error);

/** Makes a new `matrix`, a CSR or CSC with the values that `plan` now holds, numbered as it was
 * given.
 * @retval SPR_ERROR_UNSUPPORTED The plan has been trimmed. */
SPR_API spr_status spr_plan_matrix(const spr_plan *plan, spr_matrix **matrix, spr_error *error);

/** Has `plan` let go of the CSR that it keeps for making further encodings. It then serves only the
 * operations and types that it has. */
SPR_API void spr_plan_trim(spr_plan *plan);

/** Where `plan` runs. The context is not yours to free. */
SPR_API spr_context *spr_plan_context(const spr_plan *plan);

/** The ordering of A, or NULL if there is none. It belongs to `plan`. */
SPR_API const spr_ordering *spr_plan_ordering(const spr_plan *plan);

/** A line for people on how `plan` stores its matrix. It belongs to the plan, and lasts until
 * that gets another encoding. */
SPR_API const char *spr_plan_encoding(const spr_plan *plan);

/** A static string for `kernel`, such as "tuned". */
SPR_API const char *spr_kernel_name(spr_kernel kernel);

/** What a plan holds. */
typedef struct spr_plan_memory {
    size_t encodings; /**< the bytes that products read the matrix from */
    size_t workspace; /**< the other bytes: the CSR that it keeps, maps, and copies of x and y */
    size_t shared;    /**< of both, the bytes in arrays that you lent it */
    /** Every product reads the values that you lent, so it sees a change without an update. */
    bool shares_values;
} spr_plan_memory;

/** The memory of `plan`, which changes with its encodings and its first update. */
SPR_API spr_plan_memory spr_plan_get_memory(const spr_plan *plan);

/** Does one product of `matrix` and `x`, which may have any layout, type and context. `y` is a new
 * array on x's context, of a floating-point type that holds both operands.
 * @retval SPR_ERROR_MISMATCH The rows of x are not the matrix's columns. */
SPR_API spr_status spr_multiply(const spr_matrix *matrix, const spr_array *x,
                                const spr_policy *policy, spr_array **y, spr_error *error);

/** Sets `y` to A `x` on the CPU, straight from the arrays of a CSR or a CSC. Nothing is prepared or
 * kept, so they may change between calls, be unsorted, and repeat entries. `matrix`, `x` and `y`
 * have one floating-point type, and the arrays are packed and stored by row.
 * @retval SPR_ERROR_DATA An offset or an index is wrong. `y` is then undefined. */
SPR_API spr_status spr_multiply_view(spr_matrix_view matrix, const spr_array *x, spr_array *y,
                                     spr_error *error);

/** The sampled dense product. It sets each of `values` to the entry of `left` times the conjugate
 * transpose of `right` that its place in `pairs` names. With the gradient of A X as `left` and X
 * as `right`, that is the gradient of A's values. `pairs` is an SPR_COO view in the memory of the
 * arrays' context, whose type and values are ignored; they may repeat, and come in any order. On
 * a GPU the call only queues work, on `stream` as in spr_product.
 * @retval SPR_ERROR_MISMATCH The arrays differ in type or context, or their shapes do not fit
 * the pairs.
 * @retval SPR_ERROR_DATA A pair is outside the shape. On a GPU its value is NaN instead. */
SPR_API spr_status spr_sample_product(spr_matrix_view pairs, const spr_array *left,
                                      const spr_array *right, void *stream, spr_array *values,
                                      spr_error *error);

SPR_END_C
#endif
