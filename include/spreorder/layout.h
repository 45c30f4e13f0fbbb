/** @file
 * Layouts in general: BSR, ELL and sliced ELL, and layouts and conversions of your own. A layout is
 * a few buffers, whose lengths follow from the matrix's shape and the layout's parameters.
 * docs/layouts.md draws the built-in ones. */
#ifndef SPREORDER_LAYOUT_H
#define SPREORDER_LAYOUT_H

#include "spreorder/policy.h"

SPR_BEGIN_C

/** The most buffers in a layout. */
#define SPR_MAX_BUFFERS 8

/** The most parameters of a layout. */
#define SPR_MAX_PARAMETERS 8

/** Where the built-in layouts keep their buffers. */
enum {
    SPR_OFFSETS = 0,     /**< where each row, column, block row or slice starts */
    SPR_ROW_INDICES = 1, /**< of a CSC or a COO */
    SPR_COL_INDICES = 2, /**< of the other sparse layouts, and a COO */
    SPR_VALUES = 3       /**< absent from a pattern */
};

/** The parameters of SPR_BSR. The first two are settings, which must divide the rows and the
 * columns. With both 0 the block size is detected, and with one 0 the blocks are square. */
enum {
    SPR_BLOCK_ROWS = 0, /**< the height of a block */
    SPR_BLOCK_COLS = 1, /**< its width */
    SPR_BLOCK_COUNT = 2 /**< the blocks that are stored */
};

/** The parameter of SPR_ELL. */
enum {
    SPR_ELL_WIDTH = 0 /**< the cells in each row */
};

/** The parameters of SPR_SLICED_ELL. */
enum {
    SPR_SLICE_ROWS = 0,  /**< the rows in a slice: a setting, which is 32 by default */
    SPR_SLICED_CELLS = 1 /**< the cells in all slices */
};

/** Describes a matrix of any layout, without owning its memory.
 *
 * | Layout | Offsets | Column indices | Values |
 * | --- | --- | --- | --- |
 * | SPR_BSR | block rows + 1 | blocks | each block's cells, row by row |
 * | SPR_ELL | none | rows * width | as many; cell k of row i is at k * rows + i |
 * | SPR_SLICED_ELL | slices + 1 | cells | as many; each slice is a whole ELL |
 *
 * Every cell of a block is an entry, zero or not. In the two ELLs a cell whose column is -1 is
 * padding, and no entry. For these three, `nnz` is ignored going in. */
typedef struct spr_layout_view {
    size_t size;                            /**< set by the initial value */
    spr_layout layout;                      /**< how the arrays are laid out */
    spr_widths widths;                      /**< of the offsets and the indices */
    spr_type type;                          /**< of the values */
    int64_t rows;                           /**< the number of rows */
    int64_t cols;                           /**< the number of columns */
    int64_t nnz;                            /**< the number of entries */
    int64_t parameters[SPR_MAX_PARAMETERS]; /**< those of the layout */
    const void *buffers[SPR_MAX_BUFFERS];   /**< in the order of the layout's descriptor */
} spr_layout_view;
/** The initial value of an spr_layout_view. */
#define SPR_LAYOUT_VIEW_INIT                                                                       \
    {                                                                                              \
        sizeof(spr_layout_view), SPR_CSR, SPR_32_32, SPR_F64, 0, 0, 0, {0}, {                      \
            NULL                                                                                   \
        }                                                                                          \
    }

/** Makes a new `matrix` on `context` from a `view` of any layout, as spr_matrix_import_as does.
 * `index_base` is refused for the ELLs and for a layout of your own.
 * @return The errors of spr_matrix_borrow, or the failure of your layout's check. */
SPR_API spr_status spr_matrix_import_layout(spr_context *context, const spr_layout_view *view,
                                            const spr_import_options *options, spr_matrix **matrix,
                                            spr_error *error);

/** Fills `view`, whose size must be set. The buffers are in the memory of the context of `matrix`,
 * and last as long as the matrix.
 * @return SPR_OK, or one of the common errors. */
SPR_API spr_status spr_matrix_get_layout_view(const spr_matrix *matrix, spr_layout_view *view,
                                              spr_error *error);

/** A layout with its settings, which are the parameters that a caller may choose. A setting of 0
 * leaves the choice to the conversion. A matrix that already meets the target is only moved. */
typedef struct spr_target {
    spr_layout layout;                    /**< the layout wanted */
    int64_t settings[SPR_MAX_PARAMETERS]; /**< its first parameters */
} spr_target;

/** Makes `result`, a new handle to `matrix` as `target` on `context`. It is spr_matrix_convert
 * with settings. Padding that would pass the context's memory limit is refused before any of it
 * is allocated.
 * @return The errors of spr_matrix_convert, SPR_ERROR_MISMATCH if the blocks do not divide the
 * matrix, or the failure of a conversion of yours. */
SPR_API spr_status spr_matrix_convert_to(const spr_matrix *matrix, spr_target target,
                                         spr_context *context, const spr_policy *policy,
                                         spr_matrix **result, spr_error *error);

/** Sets `block_size` to the side of the square blocks, up to 16, with which `matrix` would take
 * the fewest bytes as a BSR of f64. It is 1 for a matrix without blocks.
 * @return SPR_OK, or one of the common errors. */
SPR_API spr_status spr_matrix_detect_block_size(const spr_matrix *matrix, const spr_policy *policy,
                                                int64_t *block_size, spr_error *error);

/** What a buffer holds, which says how a cast changes it. */
typedef enum spr_item {
    SPR_ITEM_NONE = 0,   /**< of a buffer that is not in use */
    SPR_ITEM_OFFSET = 1, /**< of the offsets' width: at most the longest other buffer's length */
    SPR_ITEM_INDEX =
        2, /**< of the indices' width: at most the rows or the columns, of either sign */
    SPR_ITEM_VALUE = 3, /**< of the matrix's type; a pattern has no such buffer */
    SPR_ITEM_BYTE = 4   /**< never changed */
} spr_item;

/** One buffer of a layout. */
typedef struct spr_buffer_descriptor {
    const char *name; /**< NULL where the layout has no buffer */
    spr_item item;    /**< what it holds */
} spr_buffer_descriptor;

/** Sets each buffer's length, in items, from the shape and the parameters alone. A negative length
 * refuses them. It must be quick and thread-safe. */
typedef void (*spr_lengths_fn)(const spr_layout_view *shape, void *user, int64_t *lengths);

/** Checks a matrix that is being imported, or that a conversion of yours has made. After a failure,
 * leave a message in `error`, which is not NULL. */
typedef spr_status (*spr_check_fn)(const spr_matrix *matrix, void *user, spr_error *error);

/** All that the library must know to create, move, cast and import a layout. */
typedef struct spr_layout_descriptor {
    size_t size;                                    /**< set by the initial value */
    const char *name;                               /**< 1 to 31 letters, digits, - and _ */
    spr_buffer_descriptor buffers[SPR_MAX_BUFFERS]; /**< the arrays of a matrix */
    const char *parameters[SPR_MAX_PARAMETERS];     /**< their names; NULL for those not in use */
    int setting_count;      /**< the first so many parameters are settings */
    spr_lengths_fn lengths; /**< gives their lengths */
    spr_check_fn check;     /**< may be NULL */
    void *user;             /**< passed to your functions */
    /** A matrix comes back from it with the same entries, explicit zeros included. A route passes
     * through any other layout only where it has no other way. */
    bool is_exact;
    bool holds_patterns; /**< else a pattern becomes f64 on its way in */
    int transfer_cost;   /**< of moving between CPU and GPU, as for conversions; 0: a CSR's 30 */
} spr_layout_descriptor;
/** The initial value of an spr_layout_descriptor. */
#define SPR_LAYOUT_DESCRIPTOR_INIT                                                                 \
    {                                                                                              \
        sizeof(spr_layout_descriptor), NULL, {{NULL, SPR_ITEM_BYTE}}, {NULL}, 0, NULL, NULL, NULL, \
            false, false, 0                                                                        \
    }

/** Adds the layout of `descriptor` for the rest of the process, and sets `layout` to its number.
 * The names are copied.
 * @retval SPR_ERROR_ARGUMENT The name is registered already, or the descriptor is incomplete.
 * @retval SPR_ERROR_RANGE There are 16 already. */
SPR_API spr_status spr_layout_register(const spr_layout_descriptor *descriptor, spr_layout *layout,
                                       spr_error *error);

/** Fills `descriptor`, whose size must be set, for a built-in or a registered `layout`. Its
 * strings last as long as the process.
 * @retval SPR_ERROR_ARGUMENT There is no such layout. */
SPR_API spr_status spr_layout_describe(spr_layout layout, spr_layout_descriptor *descriptor,
                                       spr_error *error);

/** The result of a conversion of yours, while you write it. It starts with the input's widths and
 * nnz, and with the settings that were asked for. Later releases may add fields at the end. */
typedef struct spr_draft {
    spr_widths widths;                      /**< of the offsets and the indices */
    int64_t nnz;                            /**< the number of entries */
    int64_t parameters[SPR_MAX_PARAMETERS]; /**< those of the layout */
    void *buffers[SPR_MAX_BUFFERS];         /**< set by spr_draft_allocate */
} spr_draft;

/** Gives `draft` the zeroed buffers that its fields call for, on the input's context. You may
 * change the fields and call it again: a buffer whose size stays keeps its contents. The library
 * frees them.
 * @retval SPR_ERROR_ARGUMENT The layout refuses the parameters. */
SPR_API spr_status spr_draft_allocate(spr_draft *draft, spr_error *error);

/** Fills `to`, which has the shape, type and context of `from`. On a GPU, queue the work on that
 * context's stream. A built-in layout is then checked, and sorted, as an import is. After a
 * failure, leave a message in `error`, which is not NULL. Threads may call it at once. It may call
 * the library, whose routes then leave it out. */
typedef spr_status (*spr_conversion_fn)(const spr_matrix *from, spr_draft *to, void *user,
                                        spr_error *error);

/** An edge of the conversion graph. */
typedef struct spr_conversion {
    size_t size;            /**< set by the initial value */
    spr_layout from;        /**< the input's layout */
    spr_layout to;          /**< the result's layout */
    spr_device_kind device; /**< where it runs */
    /** A rough time, from 1 to 10,000. CSR to CSC costs 30 on the CPU and 4 on a GPU, and CSR to
     * COO 4 and 1. */
    int cost;
    spr_conversion_fn convert; /**< does the work */
    void *user;                /**< passed to your functions */
    spr_type type;     /**< unless these are AUTO, only such matrices take this conversion */
    spr_widths widths; /**< likewise */
} spr_conversion;
/** The initial value of an spr_conversion. */
#define SPR_CONVERSION_INIT                                                                        \
    {                                                                                              \
        sizeof(spr_conversion), SPR_CSR, SPR_CSR, SPR_CPU, 30, NULL, NULL, SPR_TYPE_AUTO,          \
            SPR_WIDTHS_AUTO                                                                        \
    }

/** Adds `conversion` to the graph, for the rest of the process. Between two layouts the cheapest
 * is taken, and of equals the earliest, which is ours.
 * @retval SPR_ERROR_ARGUMENT Its layouts are the same or unknown, or its cost is out of range.
 * @retval SPR_ERROR_RANGE There are 256 already. */
SPR_API spr_status spr_conversion_register(const spr_conversion *conversion, spr_error *error);

SPR_END_C
#endif
