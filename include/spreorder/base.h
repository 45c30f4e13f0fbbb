/** @file
 * What every other header builds on: the version, errors and type tags.
 *
 * These rules hold for every function, and its own contract does not repeat them:
 *  - Arguments come as inputs, `options`, `policy`, outputs, `error`.
 *  - `options` and `policy` may be NULL, which means the defaults, and `error` may be NULL. A NULL
 *    context means the CPU.
 *  - An options struct starts with its size. Initialise it with its SPR_..._INIT macro, or with
 *    its function in defaults.h.
 *  - Every new handle is yours to free, in any order. Freeing NULL does nothing. Inputs stay yours.
 *  - After a failure, output handles are NULL and inputs are unchanged.
 *
 * The *common errors* can come from any function that returns a status:
 *  - SPR_ERROR_ARGUMENT, for a NULL, an enum or an option that makes no sense.
 *  - SPR_ERROR_MEMORY, SPR_ERROR_DEVICE_MEMORY and SPR_ERROR_DEVICE.
 *  - SPR_ERROR_NO_ROUTE and SPR_ERROR_CANCELLED, where a policy or a progress callback asks. */
#ifndef SPREORDER_BASE_H
#define SPREORDER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @{ */
/** A part of these headers' version. spr_version gives that of the running library. */
#define SPR_VERSION_MAJOR 0
#define SPR_VERSION_MINOR 2
#define SPR_VERSION_PATCH 0
/** @} */

#ifdef __GNUC__
#define SPR_API __attribute__((visibility("default")))
#else
#define SPR_API
#endif

#ifdef __cplusplus
#define SPR_BEGIN_C extern "C" {
#define SPR_END_C }
#else
#define SPR_BEGIN_C
#define SPR_END_C
#endif

SPR_BEGIN_C

/** What a call returns. Only SPR_OK is zero. */
typedef enum spr_status {
    SPR_OK = 0,                           /**< the call succeeded */
    SPR_ERROR_ARGUMENT = 1,               /**< an argument or option that makes no sense */
    SPR_ERROR_DATA = 2,                   /**< a bad index, offset or permutation */
    SPR_ERROR_MISMATCH = 3,               /**< operands whose sizes, types or contexts disagree */
    SPR_ERROR_RANGE = 4,                  /**< a number that does not fit where it must go */
    SPR_ERROR_PARSE = 5,                  /**< a malformed file */
    SPR_ERROR_IO = 6,                     /**< the system could not read or write */
    SPR_ERROR_MEMORY = 7,                 /**< out of host memory */
    SPR_ERROR_DEVICE_MEMORY = 8,          /**< out of device memory */
    SPR_ERROR_NO_DEVICE = 9,              /**< no such GPU, no driver, or a build without CUDA */
    SPR_ERROR_DEVICE = 10,                /**< a CUDA call failed */
    SPR_ERROR_NO_ROUTE = 11,              /**< the policy rules out every implementation */
    SPR_ERROR_UNSUPPORTED = 12,           /**< valid, but not possible in this build or format */
    SPR_ERROR_EXTERNAL = 13,              /**< a library that spreorder calls failed */
    SPR_ERROR_CANCELLED = 14,             /**< the progress callback asked to stop */
    SPR_ERROR_SINGULAR = 15,              /**< exactly, or to working precision */
    SPR_ERROR_NOT_POSITIVE_DEFINITE = 16, /**< of a matrix or preconditioner that must be */
    SPR_ERROR_BREAKDOWN = 17,             /**< a solver could not go on, or lost its accuracy */
    SPR_ERROR_NOT_CONVERGED = 18          /**< the iterations ran out */
} spr_status;

/** An option that a message names, as data. With it a program can follow the advice, or put its own
 * flag or keyword in the option's place. */
typedef struct spr_advice {
    char option[16]; /**< a field of the call's options, such as "index_base" */
    /** The value to give it, or "". An enum's value is its name, such as "f64" or "edges". A
     * header is "yes" or "no", a decimal mark "point" or "comma", and a shape "ROWS,COLS". */
    char value[28];
    uint16_t begin; /**< where the message has both, between backquotes */
    uint16_t end;   /**< just past that */
} spr_advice;

/** The most options that one message names. */
#define SPR_MAX_ADVICE 5

/** Why a call failed. It is yours, and is written only by a call that fails. */
typedef struct spr_error {
    spr_status status;                 /**< what the call returned */
    char message[772];                 /**< names the cause and the place */
    int system_error;                  /**< the errno behind SPR_ERROR_IO, or 0 */
    int advice_count;                  /**< the options that the message names */
    spr_advice advice[SPR_MAX_ADVICE]; /**< those, in its order */
} spr_error;

/** The type of a value. */
typedef enum spr_type {
    SPR_TYPE_AUTO = 0,   /**< in options: keep the type, or choose one */
    SPR_PATTERN = 1,     /**< matrices only: no values, every entry counts as 1 */
    SPR_I32 = 2,         /**< arrays only: for permutations and labels */
    SPR_I64 = 3,         /**< int64_t */
    SPR_F32 = 4,         /**< float */
    SPR_F64 = 5,         /**< double */
    SPR_COMPLEX_F32 = 6, /**< real and imaginary parts side by side */
    SPR_COMPLEX_F64 = 7, /**< the same with doubles */
    SPR_F16 = 8,         /**< arrays only: IEEE half precision */
    SPR_BF16 = 9         /**< arrays only: bfloat16, the upper half of a float */
} spr_type;

/** A scalar factor, for real and complex operands alike. */
typedef struct spr_complex {
    double real; /**< the real part */
    double imag; /**< the imaginary part */
} spr_complex;

/** How a matrix is stored. spr_matrix_view describes the first four, and spr_layout_view the
 * others. */
typedef enum spr_layout {
    SPR_CSR = 0,               /**< compressed sparse rows */
    SPR_CSC = 1,               /**< compressed sparse columns */
    SPR_COO = 2,               /**< a row and a column for each entry */
    SPR_DENSE = 3,             /**< every value, row by row */
    SPR_BSR = 4,               /**< compressed rows of dense blocks */
    SPR_ELL = 5,               /**< rows padded to one length */
    SPR_SLICED_ELL = 6,        /**< rows padded to one length within each slice */
    SPR_FIRST_OWN_LAYOUT = 16, /**< spr_layout_register gives these out */
    SPR_LAST_OWN_LAYOUT = 31   /**< the last that it gives out */
} spr_layout;

/** The bits in a signed offset, and in a signed index. */
typedef enum spr_widths {
    SPR_WIDTHS_AUTO = 0, /**< in options: the narrowest that fits */
    SPR_32_32 = 1,       /**< for under 2^31 entries, rows and columns */
    SPR_64_32 = 2,       /**< for under 2^31 rows and columns */
    SPR_64_64 = 3        /**< for any size */
} spr_widths;

/** Told how far a long call has come: `fraction` is 0 to 1, or negative when unknown. Return
 * false to cancel. Calls never overlap, but may come from a worker thread. */
typedef bool (*spr_progress_fn)(const char *stage, double fraction, void *user);

/** The version of the library that is running, as a static string such as "0.2.0". */
SPR_API const char *spr_version(void);

/** A static string for `status`, such as "out of memory". */
SPR_API const char *spr_status_name(spr_status status);

/** A static string for `type`, such as "f64". */
SPR_API const char *spr_type_name(spr_type type);

/** The name of `layout`, such as "CSR". It lasts as long as the process. */
SPR_API const char *spr_layout_name(spr_layout layout);

/** The bytes in one value of `type`, or 0 for a pattern. */
SPR_API size_t spr_type_size(spr_type type);

SPR_END_C
#endif
