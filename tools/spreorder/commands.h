/* The subcommands, one a file. */
#ifndef SPREORDER_TOOL_COMMANDS_H
#define SPREORDER_TOOL_COMMANDS_H

#include "job.h"

typedef struct command {
    const char *name;
    const char *usage;
    const char *summary;
    const char *example;
    const char *details; /* may be NULL */
    int operands;
    bool takes_more; /* operands than that */
    unsigned flag_sets;
    job_step run;
} command;

extern const command info_command;
extern const command convert_command;
extern const command reorder_command;
extern const command permute_command;
extern const command spmv_command;
extern const command compare_command;
extern const command spy_command;
extern const command partition_command;
extern const command solve_command;
extern const command generate_command;
extern const command devices_command;

extern const command *const COMMANDS[]; /* ends in NULL */

#endif
