/* The progress bar, and messages. */
#ifndef SPREORDER_TOOL_TERMINAL_H
#define SPREORDER_TOOL_TERMINAL_H

#include <stdbool.h>

void terminal_begin(bool wants_bar);

/* An spr_progress_fn. It cancels once a signal has come. */
bool terminal_progress(const char *stage, double fraction, void *user);
void terminal_clear_bar(void);

/* A message may quote a name from an archive, so its control characters are replaced. */
void terminal_say(const char *message);

#endif
