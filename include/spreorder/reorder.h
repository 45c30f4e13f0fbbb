/** @file
 * Finding an ordering. docs/orderings.md says what each method does and when to use it. */
#ifndef SPREORDER_REORDER_H
#define SPREORDER_REORDER_H

#include "spreorder/plan.h"

SPR_BEGIN_C

/** How much time a method spends on a better result. */
typedef enum spr_effort {
    SPR_EFFORT_NORMAL = 0, /**< for rcm, one search in each component */
    SPR_EFFORT_HIGH = 1,   /**< rcm tries more starts, and never widens the band; kway cuts less */
    SPR_EFFORT_QUICK = 2   /**< kway cuts more, in less time; for rcm it is the same as normal */
} spr_effort;

/** What METIS makes small. */
typedef enum spr_metis_objective {
    SPR_METIS_CUT = 0,   /**< the edges between parts */
    SPR_METIS_VOLUME = 1 /**< the data that parts exchange */
} spr_metis_objective;

#define SPR_DETECT_BLOCKS (-1) /**< as a `block_size`: that of spr_matrix_detect_block_size */

/** The method that was taken, and why. */
typedef struct spr_choice {
    size_t size;        /**< set by the initial value */
    const char *method; /**< a static string, such as "none" or "rcm" */
    char reason[256];   /**< for people */
} spr_choice;
/** The initial value of an spr_choice. */
#define SPR_CHOICE_INIT                                                                            \
    { sizeof(spr_choice), NULL, "" }

/** Options for spr_reorder. A method reads the fields that bear its name. */
typedef struct spr_reorder_options {
    size_t size;   /**< set by the initial value */
    spr_side side; /**< SPR_ROWS or SPR_COLUMNS leaves the other side in place */
    uint64_t seed; /**< for random, nd and kway, and for METIS, which takes the low 31 bits */

    spr_effort rcm_effort; /**< normal or high */

    int gray_resolution;     /**< bits in a row's bitmap: 16, 32 or 64 */
    int64_t gray_threshold;  /**< rows with at most this many entries are sparse */
    int64_t gray_group_size; /**< the distinct row lengths in a group */

    bool degree_rising; /**< by default the highest degree comes first */

    int64_t metis_parts;                 /**< 0: one part for about every 4,096 rows */
    bool metis_recursive;                /**< recursive bisection instead of k-way */
    spr_metis_objective metis_objective; /**< the cut or the volume */
    bool metis_random_matching;          /**< coarsen at random instead of by heavy edges */
    int metis_imbalance;                 /**< allowed excess in thousandths; 0: METIS's default */
    int metis_iterations;                /**< refinement passes; 0: METIS's default */
    int metis_tries; /**< cuts or separators to choose among; 0: METIS's default */

    const spr_plan_options
        *products; /**< for auto: those that it is to speed up; NULL: the defaults */

    /** For amd and colamd: a row or column of over amd_dense * sqrt(n) entries is set aside as
     * dense; if that is negative, only a full one is. */
    double amd_dense;
    bool amd_no_absorption; /**< turns aggressive absorption off */

    int64_t slashburn_hubs; /**< removed in each round; 0: one vertex in 200 */

    /** For every method: the consecutive unknowns that make a node. The smaller graph of the nodes
     * is ordered, and each stays whole. 0: the blocks of a BSR, or else 1. */
    int64_t block_size;
    spr_choice *choice; /**< if set, receives the method, and why auto took it */

    int64_t kway_parts;     /**< 0: one part for about every 4,096 rows */
    spr_effort kway_effort; /**< quick, normal or high */
    bool kway_by_entries;   /**< the parts get equal shares of the entries, not of the rows */
} spr_reorder_options;
/** The initial value of an spr_reorder_options. */
#define SPR_REORDER_OPTIONS_INIT                                                                   \
    {                                                                                              \
        sizeof(spr_reorder_options), SPR_BOTH_SIDES, 1, SPR_EFFORT_NORMAL, 32, 32, 32, false, 0,   \
            false, SPR_METIS_CUT, false, 0, 0, 0, NULL, 10.0, false, 0, 0, NULL, 0,                \
            SPR_EFFORT_NORMAL, false                                                               \
    }

/** Makes a new `ordering` of `matrix`. `method` is one that spr_method_name lists, such as "rcm",
 * "auto" or one of your own. The result depends on the pattern and the options alone, not on the
 * layout (but for a BSR's blocks), the context or the thread count; only "auto" suits its choice
 * to the kind of context, and only "matching" reads the values. A square matrix has its rows and
 * columns ordered alike, except by "matching" and "btf".
 * @retval SPR_ERROR_ARGUMENT The method is unknown, or an option of it is out of range.
 * @retval SPR_ERROR_MISMATCH "matching", "btf" or "color" was given a matrix that is not square.
 * @retval SPR_ERROR_SINGULAR "matching" or "btf" found the matrix structurally singular.
 * @retval SPR_ERROR_RANGE The graph is too large for "nd" or METIS.
 * @retval SPR_ERROR_UNSUPPORTED This build lacks the method's library. */
SPR_API spr_status spr_reorder(const spr_matrix *matrix, const char *method,
                               const spr_reorder_options *options, const spr_policy *policy,
                               spr_ordering **ordering, spr_error *error);

/** The name of method `index`, from 0, or NULL once that is past the last. It lasts as long as the
 * process. */
SPR_API const char *spr_method_name(int index);

/** What an ordering may set out to make small. The middle four are as in spr_features. */
typedef enum spr_aim {
    SPR_AIM_PRODUCT = 0,     /**< a product's time */
    SPR_AIM_BANDWIDTH = 1,   /**< the greatest distance from the diagonal */
    SPR_AIM_PROFILE = 2,     /**< the area inside the lower envelope */
    SPR_AIM_FILL = 3,        /**< the entries of a Cholesky factor */
    SPR_AIM_COLUMN_FILL = 4, /**< the entries of R in A = QR */
    SPR_AIM_OFF_BLOCKS = 5   /**< the entries outside diagonal blocks */
} spr_aim;

/** What spr_method_describe reports. */
typedef struct spr_method_facts {
    size_t size;         /**< set by the initial value */
    const char *name;    /**< both strings last as long as the process */
    const char *summary; /**< one line on what it does; empty for a method of your own */
    bool runs_on_cpu;    /**< it has an implementation for the host */
    bool runs_on_cuda;   /**< else a matrix on a GPU has its pattern moved to the host */
    bool chooses;        /**< it picks another method, as "auto" does */
    bool is_own;         /**< it was registered */
    bool is_compared;    /**< by a spr_compare that names no methods */
    spr_aim aim;         /**< what it makes small */
    bool is_built;       /**< false if this build lacks its library, so that it would fail */
} spr_method_facts;
/** The initial value of an spr_method_facts. */
#define SPR_METHOD_FACTS_INIT                                                                      \
    {                                                                                              \
        sizeof(spr_method_facts), NULL, NULL, false, false, false, false, false, SPR_AIM_PRODUCT,  \
            true                                                                                   \
    }

/** Fills `facts`, whose size must be set, for the method called `name`.
 * @retval SPR_ERROR_ARGUMENT None has that name. The message lists the methods. */
SPR_API spr_status spr_method_describe(const char *name, spr_method_facts *facts, spr_error *error);

/** Orders `matrix`, which is in a layout and on a kind of context that the method listed. Make the
 * result with spr_ordering_import. After a failure, leave a message in `error`, which is not NULL.
 */
typedef spr_status (*spr_method_fn)(const spr_matrix *matrix, const spr_reorder_options *options,
                                    void *user, spr_ordering **ordering, spr_error *error);

/** The bit for one layout, in the sets of an spr_method. */
#define SPR_TAKES(layout) (1U << (layout))

/** The most methods that can be registered. */
#define SPR_MAX_OWN_METHODS 64

/** An ordering method of your own. */
typedef struct spr_method {
    size_t size;         /**< set by the initial value */
    const char *name;    /**< 1 to 31 letters, digits, - and _. It is copied */
    spr_method_fn order; /**< finds the ordering */
    void *user;          /**< passed to your functions */
    /** Unions of SPR_TAKES(layout). Any other input is converted or moved first. */
    unsigned cpu_layouts;
    unsigned cuda_layouts; /**< the same for a GPU, or 0 */
    bool needs_values;     /**< else it gets a pattern */
} spr_method;
/** The initial value of an spr_method. */
#define SPR_METHOD_INIT                                                                            \
    { sizeof(spr_method), NULL, NULL, NULL, SPR_TAKES(SPR_CSR), 0, false }

/** Adds `method` to spr_reorder and spr_compare, for the rest of the process. It takes the place
 * of a built-in method of that name.
 * @retval SPR_ERROR_ARGUMENT The name is registered already or malformed, or no layout is listed.
 * @retval SPR_ERROR_RANGE There are SPR_MAX_OWN_METHODS already. */
SPR_API spr_status spr_method_register(const spr_method *method, spr_error *error);

SPR_END_C
#endif
