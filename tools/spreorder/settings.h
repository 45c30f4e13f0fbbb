/* The command line, parsed. */
#ifndef SPREORDER_TOOL_SETTINGS_H
#define SPREORDER_TOOL_SETTINGS_H

#include "errors.h"

#include <spreorder/spreorder.h>

/* Sets of flags that a subcommand takes. */
enum {
    FLAGS_COMMON = 1 << 0,
    FLAGS_READ = 1 << 1,
    FLAGS_WRITE = 1 << 2,
    FLAGS_OUTPUT = 1 << 3,
    FLAGS_METHOD = 1 << 4,
    FLAGS_PERMUTATION = 1 << 5,
    FLAGS_SIDE = 1 << 6,
    FLAGS_INVERSE = 1 << 7,
    FLAGS_PRODUCT = 1 << 8,
    FLAGS_REPEAT = 1 << 9,
    FLAGS_GENERATE = 1 << 10,
    FLAGS_SEED = 1 << 11,
    FLAGS_TUNING = 1 << 12, /* the methods' parameters, but for METIS's */
    FLAGS_METIS = 1 << 13,
    FLAGS_INFO = 1 << 14,
    FLAGS_PICTURE = 1 << 15,
    FLAGS_PARTITION = 1 << 16,
    FLAGS_COMPARE = 1 << 17,
    FLAGS_SOLVE = 1 << 18,
    FLAGS_STORAGE = 1 << 19,
    FLAGS_PERMUTATION_FORM = 1 << 20,
    FLAGS_NAMES = 1 << 21,
    FLAGS_FINDINGS = 1 << 22 /* what a method finds besides the order */
};

enum { MAX_LISTED = 96 };

typedef enum answer { UNSAID, YES, NO } answer;

typedef enum flag_kind { SWITCH, TEXT, INT, INT64, REAL, CHOICE } flag_kind;

typedef struct flag {
    unsigned set;
    flag_kind kind;
    const char *name;
    /* What the value looks like. For a CHOICE: the words for `first`, first + 1, ..., between |. */
    const char *value;
    int first; /* for a number: the least allowed */
    size_t offset;
    /* That of a method's parameter starts with the methods that read it, and a colon. */
    const char *help;
} flag;

extern const flag FLAGS[]; /* ends in one with no name */

typedef struct given_flag {
    const flag *option;
    const char *value; /* NULL for a switch */
} given_flag;

typedef struct settings {
    char **operands;
    int operand_count;
    const char *methods[MAX_LISTED];
    int method_count;
    given_flag given[MAX_LISTED]; /* each flag once, with its last value */
    int given_count;
    bool help;
    bool version;
    bool json;
    bool quiet;
    bool explain;
    bool inverse;
    bool own_b;
    bool fill;
    bool triangles;
    bool keeps_ids;
    const char *device;
    const char *output;
    const char *method;
    const char *permutation;
    const char *column_permutation;
    const char *groups;
    const char *tree;
    const char *scaling;
    const char *x;
    const char *guess;
    const char *coordinates;
    const char *near_null;
    const char *history;
    const char *id_map;
    const char *ids;
    const char *fields;
    const char *shape;
    const char *method_list;
    const char *jaccard;
    const char *html;
    const char *csv;
    const char *vertex_weights;
    answer edge_weights;
    int threads;
    int repeat;
    int decimal_mark;
    int output_layout;
    int permutation_base;
    int permutation_direction; /* 0: new of old */
    int mat_version;           /* these two count their choices from 0 */
    int petsc_indices;
    spr_aim rank_by;
    int64_t seed;
    int64_t size;
    int64_t blocks;
    int64_t block_size;
    int64_t host_mebibytes;
    int64_t device_mebibytes;
    spr_type type;
    spr_order order;
    spr_read_options read;
    spr_write_options write;
    spr_reorder_options reorder;
    spr_partition_options partition;
    spr_plan_options plan;
    spr_solve_options solve;
    spr_generate_options generate;
} settings;

/* Parses the words from the subcommand's name on. It moves the operands to follow that name. Wrong
 * usage is SPR_ERROR_ARGUMENT. */
spr_status parse_settings(int count, char **words, unsigned flag_sets, settings *parsed,
                          spr_error *error);

bool is_given(const settings *chosen, const char *name);

static inline bool has_permutation(const settings *chosen) {
    return chosen->permutation || chosen->column_permutation;
}

#endif
