/* Orderings that keep the unknowns of a node together. */
#include "support/model.h"

static const char *const METHODS[] = {"rcm",  "cluster", "degree", "gray",
                                      "boba", "random",  "none",   "rabbit"};

static model with_unknowns(model nodes, int64_t height, int64_t width) {
    model a = empty_model(nodes.rows * height, nodes.cols * width, nodes.count * height * width);
    for (const entry *e = nodes.entries; e < nodes.entries + nodes.count; e++)
        for (int64_t cell = 0; cell < height * width; cell++)
            add_entry(&a, e->row * height + cell / width, e->col * width + cell % width,
                      random_value(SPR_F64));
    return canonical(a, SPR_F64);
}

static void assert_follows(const spr_ordering *found, const spr_ordering *of_nodes, spr_side side,
                           int64_t unknowns, int64_t length) {
    const int64_t *map = map_of(found, side, SPR_OLD_OF_NEW),
                  *node_map = map_of(of_nodes, side, SPR_OLD_OF_NEW);
    for (int64_t i = 0; i < length; i++)
        if (map[i] != node_map[i / unknowns] * unknowns + i % unknowns)
            ck_abort_msg("unknown %d has left its node", (int)i);
}

TEST(unknowns_move_as_their_nodes_do, EVERYWHERE, 3 * COUNT(METHODS)) {
    seed_random(_i);
    const char *method = METHODS[_i % COUNT(METHODS)];
    const int how = _i % 3; /* a BSR, a given size, or a detected one */
    const bool is_square = random_below(2);
    const model nodes =
        canonical(random_model(61, is_square ? 61 : 47, 200, SPR_PATTERN), SPR_PATTERN);
    const int64_t height = 2 + random_below(3), width = how == 0 && !is_square ? 5 : height;
    const model a = with_unknowns(nodes, height, width);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.side = (spr_side)random_below(3);
    const spr_ordering *of_nodes = reordered(csr_of(nodes), method, &options);
    options.block_size = (int64_t[]){0, height, SPR_DETECT_BLOCKS}[how];
    const spr_matrix *matrix =
        how ? csr_of(a) : converted_to(csr_of(a), (spr_target){SPR_BSR, {height, width}});
    const spr_ordering *ordering = reordered(matrix, method, &options);
    assert_follows(ordering, of_nodes, SPR_ROWS, height, a.rows);
    assert_follows(ordering, of_nodes, SPR_COLUMNS, width, a.cols);
    spr_matrix *b;
    OK(spr_matrix_permute(matrix, ordering, SPR_BOTH_SIDES, NULL, &b, &error));
    ck_assert_int_eq(layout_view_of(keep_matrix(b)).parameters[SPR_BLOCK_COLS], how ? 0 : width);
    assert_same(model_of(b), canonical(permuted(a, map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                                                map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD)),
                                       SPR_F64));
}

TEST(no_block_is_torn, EVERYWHERE, 2) {
    seed_random(_i);
    const spr_matrix *mesh = generated("star5", _i ? 18 : large(600) / 6 * 6, true);
    const spr_matrix *bsr = converted_to(mesh, (spr_target){SPR_BSR, {2, _i ? 3 : 2}});
    spr_ordering *ordering;
    spr_matrix *b;
    if (_i)
        OK(spr_reorder(bsr, "rcm", NULL, NULL, &ordering, &error));
    else
        OK(spr_choose_ordering(bsr, SPR_PERMUTED_ORDER, NULL, NULL, &ordering, NULL, &error));
    const spr_ordering_view maps = spr_ordering_get_view(keep_ordering(ordering), SPR_OLD_OF_NEW);
    ck_assert_ptr_eq(maps.row_map, maps.col_map);
    OK(spr_matrix_permute(bsr, ordering, SPR_BOTH_SIDES, NULL, &b, &error));
    ck_assert_int_eq(spr_matrix_get_view(keep_matrix(b)).nnz, spr_matrix_get_view(bsr).nnz);
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    options.block_size = 7;
    FAILS(SPR_ERROR_MISMATCH, "7 x 7 do not divide",
          spr_reorder(mesh, "rcm", &options, NULL, &ordering, &error));
}
