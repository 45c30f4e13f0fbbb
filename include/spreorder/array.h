/* Dense vectors and dense matrices. Unlike sparse matrices, arrays can be written. */
#ifndef SPREORDER_ARRAY_H
#define SPREORDER_ARRAY_H

#include "spreorder/context.h"

SPR_BEGIN_C

typedef struct spr_array spr_array;

typedef enum spr_storage { SPR_COLUMN_MAJOR = 0, SPR_ROW_MAJOR = 1 } spr_storage;

/* Describes memory without owning it. A vector has one column. */
typedef struct spr_array_view {
    spr_type type;
    spr_storage storage;
    int64_t rows;
    int64_t cols;
    int64_t leading_dimension; /* values from one column (or row) to the next; 0: packed */
    const void *data;
} spr_array_view;

SPR_API spr_array_view spr_vector_view(spr_type type, int64_t length, const void *data);

/* A packed array of zeros, shaped as `shape` says. Its data and leading dimension are ignored. */
SPR_API spr_status spr_array_create(spr_context *context, spr_array_view shape, spr_array **array,
                                    spr_error *error);

/* Copies. The data may be in host memory or in the context's. */
SPR_API spr_status spr_array_import(spr_context *context, spr_array_view view, spr_array **array,
                                    spr_error *error);

/* Uses the context's memory in place and never writes it. It must outlive the array. */
SPR_API spr_status spr_array_borrow(spr_context *context, spr_array_view view, spr_array **array,
                                    spr_error *error);

/* Like spr_array_borrow, but lets the array receive results. */
SPR_API spr_status spr_array_borrow_writable(spr_context *context, spr_array_view view,
                                             spr_array **array, spr_error *error);

/* Takes the context's memory over, on success only. A NULL `release` means free or cudaFree. */
SPR_API spr_status spr_array_adopt(spr_context *context, spr_array_view view,
                                   spr_release_fn release, void *user, spr_array **array,
                                   spr_error *error);

SPR_API void spr_array_free(spr_array *array);

/* The pointers are in the memory of the array's context, and last as long as the array. */
SPR_API spr_array_view spr_array_get_view(const spr_array *array);
SPR_API void *spr_array_data(spr_array *array);                 /* NULL if borrowed read-only */
SPR_API spr_context *spr_array_context(const spr_array *array); /* not yours to free */

/* A packed copy on `context`. */
SPR_API spr_status spr_array_copy(const spr_array *array, spr_context *context, spr_array **copy,
                                  spr_error *error);

/* Overwrites the values of `to` with those of `from`, which has the same shape and any context,
 * storage order and type. Values convert as in spr_array_cast. A failure leaves `to` unchanged. */
SPR_API spr_status spr_array_assign(const spr_array *from, spr_array *to, spr_error *error);

/* Copies the values, packed and in the array's storage order, to `bytes` of host memory. */
SPR_API spr_status spr_array_export(const spr_array *array, void *host, size_t bytes,
                                    spr_error *error);

/* A packed copy of another type. Values may be rounded; overflow, or the loss of a fraction or
 * of an imaginary part, is SPR_ERROR_RANGE. */
SPR_API spr_status spr_array_cast(const spr_array *array, spr_type type, spr_array **result,
                                  spr_error *error);

SPR_END_C
#endif
