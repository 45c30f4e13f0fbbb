/* Stencils on square and cubic grids. */
#include "generate/families.h"

static int64_t list_row(const void *family, int64_t row, spri_indices cols) {
    const spri_recipe *recipe = family;
    const int64_t side = recipe->extent;
    const int64_t layers = recipe->dimensions == 3 ? side : 1;
    const int64_t x0 = row % side;
    const int64_t y0 = row / side % side;
    const int64_t z0 = row / side / side;
    int64_t count = 0;
    for (int64_t z = spri_max(z0 - 1, 0); z <= spri_min(z0 + 1, layers - 1); z++)
        for (int64_t y = spri_max(y0 - 1, 0); y <= spri_min(y0 + 1, side - 1); y++)
            for (int64_t x = spri_max(x0 - 1, 0); x <= spri_min(x0 + 1, side - 1); x++) {
                if (!recipe->box && (x != x0) + (y != y0) + (z != z0) > 1)
                    continue;
                if (cols.data)
                    spri_set(cols, count, (z * side + y) * side + x);
                count++;
            }
    return count;
}

spr_status spri_generate_stencil(const spri_recipe *recipe, spr_matrix **pattern,
                                 spr_error *error) {
    const int64_t side = recipe->extent;
    return spri_generate_rows(recipe->context, side * side * (recipe->dimensions == 3 ? side : 1),
                              list_row, recipe, pattern, error);
}
