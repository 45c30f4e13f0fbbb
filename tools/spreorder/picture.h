/* Drawing heatmaps. */
#ifndef SPREORDER_TOOL_PICTURE_H
#define SPREORDER_TOOL_PICTURE_H

#include "errors.h"

#include <spreorder/spreorder.h>

enum { PALETTE_SIZE = 256, PAPER = 0, FRAME = 1, LIGHTEST_INK = 2 };

/* Indices into a palette, row by row. */
typedef struct picture {
    int64_t width;
    int64_t height;
    uint8_t *pixels; /* for free() */
} picture;

/* The colour of a cell: PAPER if it is empty, else an ink that darkens with the logarithm of its
 * count. So a single entry always shows. */
uint8_t shade_of(int64_t count, int64_t fullest);
int64_t fullest_cell(const spr_array *heatmap);

enum { PANEL_GAP = 16 }; /* in pixels */

/* Heatmaps of one shape, side by side on one scale, each enlarged to about `side` pixels. */
spr_status draw_heatmaps(const spr_array *const *heatmaps, int count, int64_t side, picture *drawn,
                         spr_error *error);

/* Prints the picture as a data URL, for HTML or SVG. */
spr_status put_picture_url(FILE *stream, picture drawn, spr_error *error);

/* png.c, or no_png.c. `data` is for free(). */
spr_status encode_png(picture drawn, void **data, size_t *bytes, spr_error *error);

#endif
