/* Letters of 5 x 7 dots, for the captions of a picture. */
#ifndef SPREORDER_TOOL_LETTERING_H
#define SPREORDER_TOOL_LETTERING_H

#include <stdint.h>

enum { LETTER_WIDTH = 6, LETTER_HEIGHT = 11 }; /* in dots, with the space around a letter */

/* Draws in capitals, with dots of `dot` pixels a side. An unknown character is left blank. */
void draw_letters(const char *text, int64_t dot, uint8_t ink, uint8_t *corner, int64_t stride);

#endif
