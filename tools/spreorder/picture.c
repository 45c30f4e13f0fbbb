#include "picture.h"

#include "escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

spr_status draw_heatmaps(const spr_array *const *heatmaps, int count, int64_t side, picture *drawn,
                         spr_error *error) {
    const spr_array_view shape = spr_array_get_view(heatmaps[0]);
    const int64_t longer = shape.rows > shape.cols ? shape.rows : shape.cols;
    const int64_t zoom = side > longer ? side / longer : 1;
    const int64_t pitch = shape.cols * zoom + 2 + PANEL_GAP;
    *drawn = (picture){count * pitch - PANEL_GAP, shape.rows * zoom + 2, NULL};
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
    return SPR_OK;
}

spr_status put_picture_url(FILE *stream, picture drawn, spr_error *error) {
    void *data;
    size_t bytes;
    TRY(encode_png(drawn, &data, &bytes, error));
    fputs("data:image/png;base64,", stream);
    put_base64(stream, data, bytes);
    free(data);
    return SPR_OK;
}
