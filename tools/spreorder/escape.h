/* Printing a user's text so that it stays text. Bytes that are not UTF-8 become U+FFFD, except for
 * a shell, which needs them as they are. */
#ifndef SPREORDER_TOOL_ESCAPE_H
#define SPREORDER_TOOL_ESCAPE_H

#include <stdio.h>

void put_utf8_text(FILE *stream, const char *text);
void put_html_text(FILE *stream, const char *text);
void put_csv_text(FILE *stream, const char *text);
void put_terminal_text(FILE *stream, const char *text); /* control characters become ? */
void put_shell_word(FILE *stream, const char *text);
void put_base64(FILE *stream, const void *data, size_t bytes);

#endif
