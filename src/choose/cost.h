/* A model of a product's time under an ordering. Every cost is in bytes of memory traffic, which is
 * what a product waits for. */
#ifndef SPRI_CHOOSE_COST_H
#define SPRI_CHOOSE_COST_H

#include "formats/ordering.h"
#include "spreorder/plan.h"

/* The products that an ordering is sought for. */
typedef struct spri_workload {
    const spr_matrix *a; /* in the layout of the product */
    bool has_values;
    spr_plan_options options;
} spri_workload;

/* What the entries of a stretch of the matrix read of x, for each entry. */
typedef struct spri_locality {
    double columns; /* distinct values */
    double waste;   /* cache lines, beyond those that the values would fill */
    double changes; /* of length from one row to the next, which a CPU's branches mispredict */
    /* The mean length of an entry's row over that of a row: 1 for a stencil, 1.1 for a mesh, and
     * far more for a power law. */
    double skew;
} spri_locality;

/* `ordering` is NULL for the given order. The matrix has at least one entry. */
spr_status spri_measure_locality(const spri_workload *work, const spr_ordering *ordering,
                                 spri_locality *locality, spr_error *error);

/* What a good ordering of a mesh would give. */
spri_locality spri_hoped_locality(const spri_workload *work, spri_locality given);

double spri_product_cost(const spri_workload *work, spri_locality locality);

/* What a reordered product adds to that, if x and y keep their original order. */
double spri_permuting_cost(const spri_workload *work, spri_locality locality);

/* Whether x and y then need passes of their own. */
bool spri_vectors_are_long(const spri_workload *work);

/* Of finding and applying an ordering: "cluster", "kway", "boba", "degree" or "rcm". */
double spri_ordering_cost(const spri_workload *work, const char *method);

/* Whether a CPU would hold the matrix in that format, which sorts the rows by itself. */
bool spri_takes_strands(const spri_workload *work);

#endif
