/* The progress bar, and Ctrl-C. */
#ifndef SPREORDER_TOOL_TERMINAL_H
#define SPREORDER_TOOL_TERMINAL_H

#include <stdbool.h>

double seconds_now(void);

void terminal_begin(bool wants_bar);

/* An spr_progress_fn. It cancels once a signal has come. */
bool terminal_progress(const char *stage, double fraction, void *user);
void terminal_clear_bar(void);

/* While a file is being written, a signal cancels the write so that it can clean up. At any other
 * time the process just ends. */
void terminal_set_writing(bool writing);

/* Ends the process by the signal that came, if one did. */
void terminal_end(void);

#endif
