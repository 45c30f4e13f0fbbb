#include "picture.h"

#include "lettering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 16 };

uint8_t shade_of(int64_t count, int64_t fullest) {
    if (count == 0)
        return PAPER;
    const double darkness = fullest > 1 ? log((double)count) / log((double)fullest) : 1;
    return (uint8_t)(LIGHTEST_INK + darkness * (PALETTE_SIZE - 1 - LIGHTEST_INK));
}

int64_t fullest_cell(const spr_array *heatmap) {
    const spr_array_view view = spr_array_get_view(heatmap);
    const int64_t *counts = view.data;
    int64_t fullest = 0;
    for (int64_t cell = 0; cell < view.rows * view.cols; cell++)
        fullest = counts[cell] > fullest ? counts[cell] : fullest;
    return fullest;
}

static void draw_panel(spr_array_view map, int64_t zoom, int64_t fullest, uint8_t *corner,
                       int64_t stride) {
    const int64_t *counts = map.data;
    for (int64_t y = 0; y < map.rows * zoom + 2; y++)
        memset(corner + y * stride, FRAME, (size_t)(map.cols * zoom + 2));
    for (int64_t y = 0; y < map.rows * zoom; y++)
        for (int64_t col = 0; col < map.cols; col++)
            memset(corner + (y + 1) * stride + 1 + col * zoom,
                   shade_of(counts[y / zoom * map.cols + col], fullest), (size_t)zoom);
}

enum { SIDE_PER_LETTER_DOT = 400 }; /* lettering grows with the picture */

/* The room that each panel's caption takes, or 0 if it gets none. */
static int64_t caption_width(const caption *captions, int count, int64_t side, int64_t dot) {
    int64_t title = 0;
    for (int i = 0; captions && i < count; i++)
        title = (int64_t)fmax((double)title, (double)strlen(captions[i].title));
    if (!captions || title * LETTER_WIDTH * dot > side)
        return 0;
    return (int64_t)fmin(fmax((double)title, (double)strlen(captions[0].size)) * LETTER_WIDTH *
                             (double)dot,
                         (double)side);
}

spr_status draw_heatmaps(const spr_array *const *heatmaps, const caption *captions, int count,
                         int64_t side, picture *drawn, spr_error *error) {
    const spr_array_view shape = spr_array_get_view(heatmaps[0]);
    const int64_t longer = shape.rows > shape.cols ? shape.rows : shape.cols;
    const int64_t zoom = side > longer ? side / longer : 1;
    const int64_t dot = side > SIDE_PER_LETTER_DOT ? side / SIDE_PER_LETTER_DOT : 1;
    const int64_t lettered = caption_width(captions, count, side, dot);
    const int64_t pitch = (lettered > shape.cols * zoom ? lettered : shape.cols * zoom) + 2 + GAP;
    const int64_t height = shape.rows * zoom + 2;
    *drawn =
        (picture){count * pitch - GAP, height + (lettered ? 2 * dot * LETTER_HEIGHT : 0), NULL};
    drawn->pixels = calloc((size_t)drawn->width, (size_t)drawn->height);
    if (!drawn->pixels)
        return FAIL(error, SPR_ERROR_MEMORY, "out of memory for the picture");
    int64_t fullest = 0;
    for (int i = 0; i < count; i++) {
        const int64_t own = fullest_cell(heatmaps[i]);
        fullest = own > fullest ? own : fullest;
    }
    for (int i = 0; i < count; i++)
        draw_panel(spr_array_get_view(heatmaps[i]), zoom, fullest, drawn->pixels + i * pitch,
                   drawn->width);
    for (int i = 0; lettered && i < count; i++) {
        uint8_t *corner = drawn->pixels + height * drawn->width + i * pitch;
        draw_letters(captions[i].title, dot, FRAME, corner, drawn->width);
        if ((int64_t)strlen(captions[i].size) * LETTER_WIDTH * dot <= lettered)
            draw_letters(captions[i].size, dot, FRAME, corner + dot * LETTER_HEIGHT * drawn->width,
                         drawn->width);
    }
    return SPR_OK;
}
