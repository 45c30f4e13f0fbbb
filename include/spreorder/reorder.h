/* Finding an ordering. docs/orderings.md says what each method does and when to use it. */
#ifndef SPREORDER_REORDER_H
#define SPREORDER_REORDER_H

#include "spreorder/ordering.h"

SPR_BEGIN_C

typedef enum spr_effort { SPR_EFFORT_NORMAL = 0, SPR_EFFORT_HIGH = 1 } spr_effort;

typedef enum spr_metis_objective { SPR_METIS_CUT = 0, SPR_METIS_VOLUME = 1 } spr_metis_objective;

/* A method reads the fields that bear its name. */
typedef struct spr_reorder_options {
    size_t size;
    spr_side side; /* SPR_ROWS or SPR_COLUMNS leaves the other side in place */
    uint64_t seed; /* for METIS, which takes the low 31 bits */

    spr_effort rcm_effort; /* high tries more starts, and never widens the band */

    int gray_resolution;    /* bits in a row's bitmap: 16, 32 or 64 */
    int64_t gray_threshold; /* rows with at most this many entries are sparse */
    int64_t gray_group_size;

    bool degree_rising; /* by default the highest degree comes first */

    int64_t metis_parts;  /* 0: one part for about every 4,096 rows */
    bool metis_recursive; /* recursive bisection instead of k-way */
    spr_metis_objective metis_objective;
    bool metis_random_matching; /* coarsen at random instead of by heavy edges */
    int metis_imbalance;        /* allowed excess in thousandths; 0: METIS's default */
    int metis_iterations;       /* refinement passes; 0: METIS's default */
    int metis_tries;            /* cuts or separators to choose among; 0: METIS's default */

    int64_t auto_calls; /* the products expected; 0: many */
} spr_reorder_options;
#define SPR_REORDER_OPTIONS_INIT                                                                   \
    {                                                                                              \
        sizeof(spr_reorder_options), SPR_BOTH_SIDES, 1, SPR_EFFORT_NORMAL, 32, 32, 32, false, 0,   \
            false, SPR_METIS_CUT, false, 0, 0, 0, 0                                                \
    }

/* `method` is "none", "rcm", "gray", "degree", "boba", "metis" or "metis-nd". Any pattern will
 * do. A square matrix has its rows and columns ordered alike. The result depends on the pattern
 * and the options alone, not on the layout, the context or the thread count. */
SPR_API spr_status spr_reorder(const spr_matrix *matrix, const char *method,
                               const spr_reorder_options *options, const spr_policy *policy,
                               spr_ordering **ordering, spr_error *error);

/* Lists the methods: NULL once `index` is past the last. */
SPR_API const char *spr_method_name(int index);

SPR_END_C
#endif
