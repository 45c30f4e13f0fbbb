/* The subcommands, one a file. */
#ifndef SPREORDER_TOOL_COMMANDS_H
#define SPREORDER_TOOL_COMMANDS_H

#include "job.h"

typedef enum file_kind {
    NO_FILE,
    MATRIX_FILE,
    MATRIX_OR_ARRAY_FILE, /* as the input is */
    VECTOR_FILE,
    LIST_FILE,  /* of a permutation, parts or residuals, which the flags for writing do not shape */
    TABLE_FILE, /* the same with several columns, which an older one makes look like a matrix */
    ID_FILE,
    DERIVED_MATRIX_FILE,
    REPORT_FILE /* a picture, a page or a table */
} file_kind;

typedef struct command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *example;
    const char *details; /* may be NULL */
    int operands;
    bool takes_more; /* operands than that */
    unsigned flag_sets;
    file_kind output;        /* what -o writes */
    bool ends_with_output;   /* its last operand stands for -o */
    bool writes_permutation; /* --perm is an output */
    bool multiplies;         /* so that --calls and --order matter under any method */
    bool picks_methods;      /* of its own, so that any method's parameter may matter */
    spr_status (*check)(const settings *given,
                        spr_error *error); /* of its own flags; may be NULL */
    job_step run;
} command;

/* run.c. The whole program, which the Python package's launcher calls too. */
SPR_API int spreorder_main(int count, char **words);

/* usage.c. Refuses a flag that would have no effect. */
spr_status check_usage(const command *chosen, const settings *given, spr_error *error);

/* The one that is named, or else the command's default, or NULL. */
const char *method_of(const command *chosen, const settings *given);

/* Whether a flag has an effect on an ordering by `method`, which may be NULL. */
bool flag_serves(const flag *option, const char *method);

/* outputs.c. Fails unless each output can be written, and would replace nothing of another kind. */
spr_status check_outputs(const command *chosen, job *run);

extern const command info_command;
extern const command convert_command;
extern const command reorder_command;
extern const command permute_command;
extern const command spmv_command;
extern const command multiply_command;
extern const command compare_command;
extern const command spy_command;
extern const command partition_command;
extern const command solve_command;
extern const command generate_command;
extern const command devices_command;

extern const command *const COMMANDS[]; /* ends in NULL */

#endif
