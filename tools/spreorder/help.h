/* The help and the man page, both from the tables of commands and flags. */
#ifndef SPREORDER_TOOL_HELP_H
#define SPREORDER_TOOL_HELP_H

#include "commands.h"

void print_overview(FILE *stream);
void print_help(const command *chosen);
void print_man_page(void);

#endif
