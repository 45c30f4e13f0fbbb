/* The ordering that each kind of solver gets. */
#ifndef SPRI_SOLVE_DRIVER_ORDERINGS_H
#define SPRI_SOLVE_DRIVER_ORDERINGS_H

#include "solve/driver/problem.h"

/* A row of this many times the mean entries is a hub, as circuits have and meshes do not. Such a
 * matrix fills far less than its envelope suggests, so its fill is counted. */
enum { SPRI_HUB_ENTRIES = 8 };

typedef struct spri_named_ordering {
    spr_ordering *ordering;  /* NULL leaves the order as it is */
    const char *method;      /* static; NULL until it is found */
    bool pivots_on_diagonal; /* it bounds the fill only if LU does so */
    bool is_thin;            /* the factor costs less than UMFPACK would spend on a dense row */
} spri_named_ordering;

/* What has been found out about a pattern, each thing once. Starts zeroed. */
typedef struct spri_orderings {
    bool has_sought_tridiagonal;
    spri_named_ordering tridiagonal; /* that makes the matrix so, if any does */
    spri_named_ordering for_products;
    spri_named_ordering for_fill;
    bool has_weighed_dissection; /* against the first ordering for fill */
    int64_t fill;                /* under that one; 0 until it is counted */
    double front_width;          /* the mean width of the envelope under RCM */
} spri_orderings;

void spri_free_orderings(spri_orderings *orderings);

spr_status spri_seek_tridiagonal(spri_problem *problem, const spr_policy *policy,
                                 spri_orderings *orderings, spr_error *error);
spr_status spri_measure_front(const spri_problem *problem, spri_orderings *orderings,
                              spr_error *error);

spr_status spri_measure_fill(spri_problem *problem, const spr_policy *policy,
                             spri_orderings *orderings, spr_error *error);

/* `*chosen` gets a new handle, on the system's context. Free it even if this fails. */
spr_status spri_order_for(spr_solver_kind kind, const spri_problem *problem,
                          const spri_system *system, const spr_policy *policy,
                          spri_orderings *orderings, spri_named_ordering *chosen, spr_error *error);

#endif
