/* A plan is a list of encodings of one matrix.
 *
 *   plan.c       makes one, and says what it holds
 *   encodings.c  finds, adds and drops its encodings
 *   source.c     keeps the matrix that new encodings are made from
 *   product.c    runs one
 *   update.c     gives it new values, which bind.c takes bare */
#ifndef SPRI_MULTIPLY_PLAN_H
#define SPRI_MULTIPLY_PLAN_H

#include "formats/match.h"
#include "formats/ordering.h"
#include "multiply/workspace.h"

/* The products that an encoding is for. */
typedef struct spri_use {
    spr_operation operation;
    spr_type type;
    spr_order order;
    int64_t columns;
} spri_use;

typedef struct spri_encoding {
    struct spri_encoding *next;
    spri_use use;
    const spri_format *format;
    spr_type storage;
    const spr_ordering *ordering; /* one of the plan's; may be NULL */
    bool serves_one_order;
    bool serves_any_width;
    bool serves_one_column;
    bool serves_transpose;       /* of a symmetric matrix, and has been asked to */
    spri_multiplier *multiplier; /* NULL once it has been dropped */
    bool was_dropped;
    int64_t last_used;
    /* From the first update on. The first encoding's slots then hold the plan's values, and their
     * sources count the entries of the matrix. The others' sources count those slots. */
    spri_value_slots slots;
    bool is_stale;
} spri_encoding;

/* How bare values come. */
typedef struct spri_binding {
    bool is_set;
    int64_t count;
    spri_buffer sources; /* for each of the first encoding's slots */
    /* In their place for pairs, whose slots an update may move: the pattern, with each entry's
     * position for its value unless the orders are the same. */
    spr_matrix *entries;
    spri_buffer assembly; /* the offsets of the assembly that it is for, if any */
} spri_binding;

/* Finds an ordering for the products of `options`. */
typedef spr_status spri_order_fn(const spr_matrix *a, const spr_plan_options *options,
                                 spr_ordering **ordering, spr_error *error);

typedef struct spri_plan_extras {
    bool updatable;            /* if not, a pass over the pattern is saved */
    const spri_format *format; /* for tests: the first encoding takes it, if it can */
    /* Several columns gain from an ordering where one does not. If this is set, the plan's ordering
     * is the identity, and it asks for another at its first such product. */
    spri_order_fn *order_for_many;
} spri_plan_extras;

struct spr_plan {
    spr_context *context;
    spr_plan_options options; /* resolved */
    spri_plan_extras extras;
    int64_t rows; /* of A */
    int64_t cols;
    int64_t nnz;
    size_t csr_bytes;
    uint64_t fingerprint;   /* of the pattern as it was given */
    spr_ordering *ordering; /* on the plan's context; may be NULL */
    spr_ordering *ordering_for_many;
    spr_matrix *matrix; /* see source.c */
    bool is_trimmed;
    bool knows_symmetry;
    bool is_symmetric;   /* so A's encodings serve its transpose */
    spri_encoding first; /* for the products of the options */
    int64_t uses;
    int openings; /* of the first encoding: by the first update, and by those that broke pairs */
    spri_workspace workspace;
    spri_binding binding;
};

/* Checks the options, and leaves no default open: both types are set, and `calls` is at least 1. */
spr_status spri_resolve_plan_options(const spr_matrix *a, const spr_plan_options *given,
                                     spr_plan_options *options, spr_error *error);

/* The matrix in the layout, and on a context, that the plan will have. */
spr_status spri_match_for_plan(const spri_call *call, const spr_matrix *matrix,
                               const spr_plan_options *options, spr_matrix **matched);

/* As spr_plan_create. */
spr_status spri_plan_create(const spr_matrix *matrix, const spr_ordering *ordering,
                            const spr_plan_options *options, const spr_policy *policy,
                            spri_plan_extras extras, spr_plan **plan, spr_error *error);

/* encodings.c. What resolved options ask of a format, but for the maps. */
spri_request spri_request_for(const spr_matrix *csr, const spr_plan_options *options);

/* Gives `encoding`, whose use is set, its multiplier. `a` is as spri_recover_matrix gives it. */
spr_status spri_encode(spr_plan *plan, spri_encoding *encoding, const spr_matrix *a,
                       spr_error *error);

/* NULL if the plan has none for `use`. */
spri_encoding *spri_find_encoding(spr_plan *plan, spri_use use);
spr_status spri_require_encoding(spr_plan *plan, spri_use use, spri_encoding **encoding,
                                 spr_error *error);
void spri_free_encodings(spr_plan *plan);

/* Once the first encoding is open, makes the others again so that they follow it. New values may
 * break a symmetry, so each transpose in use gets its own. `a` need only have the right pattern.
 * False if one could not be made; its next product then tries again. */
bool spri_rebuild_encodings(spr_plan *plan, const spr_matrix *a);

/* Opens an encoding's slots. `positions` is like spri_encode's matrix, with indices for values.
 * `coming` is as in spri_value_slots. */
spr_status spri_open_slots(const spr_plan *plan, spri_encoding *encoding,
                           const spr_matrix *positions, const void *coming, spr_error *error);

/* Queues a copy of the first encoding's values to another's slots. */
spr_status spri_refresh(const spr_plan *plan, const spri_encoding *encoding, spr_context *context,
                        spr_error *error);

spr_plan_memory spri_memory_of(const spr_plan *plan);

/* source.c. A with its present values, as a CSR or CSC that is numbered as it was given. */
spr_status spri_recover_matrix(const spr_plan *plan, spr_matrix **a, spr_error *error);

/* The pattern of A in the first encoding's layout, with each entry's slot there for its value. */
spr_status spri_locate_slots(const spr_plan *plan, spr_matrix **positions, spr_error *error);

/* An encoding from whose CSR the matrix can be recovered, or NULL. */
const spri_encoding *spri_find_holder(const spr_plan *plan);

/* product.c. Makes room for products of up to `columns`, however they are stored. */
spr_status spri_reserve_scratch(spr_plan *plan, const spri_encoding *encoding, spr_type type,
                                int64_t columns, spr_error *error);

/* update.c. Puts `values`, of the first encoding's storage type, into the plan. */
spr_status spri_store_values(spr_plan *plan, void *values, int64_t count, spri_indices sources,
                             spr_error *error);

/* The same for a matrix in the first encoding's layout. It gives them slots first if need be. */
spr_status spri_store_matrix(spr_plan *plan, const spr_matrix *a, spr_error *error);

/* bind.c. */
void spri_release_binding(spri_binding *binding);

static inline spr_status spri_check_order(spr_order order, spr_error *error) {
    if (order != SPR_ORIGINAL_ORDER && order != SPR_PERMUTED_ORDER)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not an order", (int)order);
    return SPR_OK;
}

static inline spr_status spri_check_operation(spr_operation operation, spr_error *error) {
    if ((unsigned)operation > SPR_CONJUGATE_TRANSPOSE)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not an operation", (int)operation);
    return SPR_OK;
}

static inline bool spri_is_open(const spr_plan *plan) {
    return plan->first.slots.values;
}

/* The layout in which A is the CSR of op(A). */
static inline spr_layout spri_layout_for(spr_operation operation) {
    return operation == SPR_NO_TRANSPOSE ? SPR_CSR : SPR_CSC;
}

static inline spr_side spri_side_of_x(spr_operation operation) {
    return operation == SPR_NO_TRANSPOSE ? SPR_COLUMNS : SPR_ROWS;
}

static inline spr_side spri_side_of_y(spr_operation operation) {
    return operation == SPR_NO_TRANSPOSE ? SPR_ROWS : SPR_COLUMNS;
}

/* Indices that count an encoding's slots or a matrix's entries travel as values of this type. */
static inline spr_type spri_type_for_positions(int64_t count) {
    return count > INT32_MAX ? SPR_F64 : SPR_F32;
}

#endif
