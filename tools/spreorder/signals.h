/* Ctrl-C, SIGTERM and SIGHUP. */
#ifndef SPREORDER_TOOL_SIGNALS_H
#define SPREORDER_TOOL_SIGNALS_H

#include <stdbool.h>

/* Call it before any other thread starts. */
void signals_begin(void);
bool signals_have_come(void);

/* While a file is being written, a signal cancels the write so that it can clean up. At any other
 * time the process just ends. */
void signals_set_writing(bool writing);

/* Ends the process by the signal that came, if one did. */
void signals_end(void);

#endif
