/* Random points in the unit square or cube, joined within a radius. A grid of cells no narrower
 * than the radius confines each search to the adjacent cells. */
#include "generate/families.h"

typedef struct point {
    double at[3];
    int64_t id;
} point;

typedef struct cloud {
    const spri_recipe *recipe;
    double radius;
    int64_t cells[3];
    int64_t *cell_starts;
    point *by_cell;
} cloud;

static point draw_point(const spri_recipe *recipe, int64_t id) {
    point drawn = {.id = id};
    for (int axis = 0; axis < recipe->dimensions; axis++)
        drawn.at[axis] =
            spri_draw_unit(recipe->seed, SPRI_STREAM_STRUCTURE, (uint64_t)(3 * id + axis));
    return drawn;
}

static int64_t cell_along(const cloud *points, point p, int axis) {
    return spri_min((int64_t)(p.at[axis] * (double)points->cells[axis]), points->cells[axis] - 1);
}

static int64_t cell_of(const cloud *points, point p) {
    return (cell_along(points, p, 2) * points->cells[1] + cell_along(points, p, 1)) *
               points->cells[0] +
           cell_along(points, p, 0);
}

static bool are_joined(const cloud *points, point p, point q) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++)
        squared += (p.at[axis] - q.at[axis]) * (p.at[axis] - q.at[axis]);
    return squared <= points->radius * points->radius;
}

static int64_t list_row(const void *family, int64_t row, spri_indices cols) {
    const cloud *points = family;
    const int block = points->recipe->block;
    const point p = draw_point(points->recipe, row / block);
    spri_range near[3];
    for (int axis = 0; axis < 3; axis++)
        near[axis] = (spri_range){spri_max(cell_along(points, p, axis) - 1, 0),
                                  spri_min(cell_along(points, p, axis) + 2, points->cells[axis])};
    int64_t count = 0;
    for (int64_t z = near[2].begin; z < near[2].end; z++)
        for (int64_t y = near[1].begin; y < near[1].end; y++) {
            const int64_t *line =
                points->cell_starts + (z * points->cells[1] + y) * points->cells[0];
            for (int64_t k = line[near[0].begin]; k < line[near[0].end]; k++) {
                if (!are_joined(points, p, points->by_cell[k]))
                    continue;
                for (int i = 0; cols.data && i < block; i++)
                    spri_set(cols, count + i, points->by_cell[k].id * block + i);
                count += block;
            }
        }
    return count;
}

static void fill_cells(const cloud *points, int64_t cells) {
    int64_t *starts = points->cell_starts;
    memset(starts, 0, (size_t)(cells + 2) * sizeof *starts);
    for (int64_t id = 0; id < points->recipe->extent; id++)
        starts[cell_of(points, draw_point(points->recipe, id)) + 2]++;
    spri_lengths_to_offsets(spri_indices_of(starts + 1, true), cells);
    for (int64_t id = 0; id < points->recipe->extent; id++) {
        const point p = draw_point(points->recipe, id);
        points->by_cell[starts[cell_of(points, p) + 1]++] = p;
    }
}

spr_status spri_generate_geometric(const spri_recipe *recipe, spr_matrix **pattern,
                                   spr_error *error) {
    const double count = (double)recipe->extent;
    const bool cube = recipe->dimensions == 3;
    cloud points = {.recipe = recipe,
                    .radius = cube ? cbrt(recipe->degree / count * 3 / (4 * M_PI))
                                   : sqrt(recipe->degree / count / M_PI)};
    const int64_t side =
        (int64_t)fmax(1, fmin(1 / points.radius, cube ? cbrt(count) : sqrt(count)));
    points.cells[0] = points.cells[1] = side;
    points.cells[2] = cube ? side : 1;
    const int64_t cells = side * side * points.cells[2];
    spri_scratch scratch = spri_scratch_on(recipe->context, error);
    points.cell_starts = spri_scratch_take(&scratch, cells + 2, sizeof *points.cell_starts);
    points.by_cell = spri_scratch_take(&scratch, recipe->extent, sizeof *points.by_cell);
    if (scratch.status == SPR_OK) {
        fill_cells(&points, cells);
        scratch.status = spri_generate_rows(recipe->context, recipe->extent * recipe->block,
                                            list_row, &points, pattern, error);
    }
    return spri_scratch_release(&scratch);
}
