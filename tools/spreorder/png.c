#include "picture.h"

#include <png.h>
#include <stdlib.h>

spr_status encode_png(picture drawn, void **data, size_t *bytes, spr_error *error) {
    static const int LIGHTEST[] = {158, 202, 240};
    static const int DARKEST[] = {8, 32, 96};
    uint8_t palette[PALETTE_SIZE][3] = {[PAPER] = {255, 255, 255}, [FRAME] = {90, 90, 90}};
    for (int ink = LIGHTEST_INK; ink < PALETTE_SIZE; ink++)
        for (int i = 0; i < 3; i++)
            palette[ink][i] =
                (uint8_t)(LIGHTEST[i] + (DARKEST[i] - LIGHTEST[i]) * ink / (PALETTE_SIZE - 1));
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)drawn.width,
                       .height = (png_uint_32)drawn.height,
                       .format = PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = PALETTE_SIZE};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    *data = malloc(size);
    if (!*data)
        return FAIL(error, SPR_ERROR_MEMORY, "out of memory for the picture");
    if (!png_image_write_to_memory(&image, *data, &size, 0, drawn.pixels, 0, palette)) {
        free(*data);
        *data = NULL;
        return FAIL(error, SPR_ERROR_EXTERNAL, "libpng failed: %s", image.message);
    }
    *bytes = size;
    return SPR_OK;
}
