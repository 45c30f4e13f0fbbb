/* BSR, ELL and sliced ELL. */
#include "support/model.h"

/* With a zero in each empty cell of each block that has an entry. */
static model in_whole_blocks(model a, int64_t height, int64_t width) {
    model whole = empty_model(a.rows, a.cols, a.count * (height * width + 1));
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        add_entry(&whole, e->row, e->col, e->value);
        for (int64_t cell = 0; cell < height * width; cell++)
            add_entry(&whole, e->row / height * height + cell / width,
                      e->col / width * width + cell % width, 0);
    }
    return canonical(whole, SPR_COMPLEX_F64);
}

TEST(padded_layouts_hold_the_matrix, EVERYWHERE, 120) {
    seed_random(_i);
    const spr_layout layout = (spr_layout)(SPR_BSR + _i % 3);
    const spr_type type = MATRIX_TYPES[random_below(6)];
    const int64_t height = 1 + random_below(5),
                  width = random_below(2) ? height : 1 + random_below(5);
    const int64_t most = _i % 20 < 3 ? large(400) : random_below(2) ? 4 : 40;
    const int64_t rows = height * random_below(most), cols = width * random_below(most);
    const model a = canonical(
        random_model(rows, cols, rows && cols ? random_below(9 * (rows + cols)) : 0, type), type);
    const spr_widths widths = (spr_widths)(1 + random_below(3));
    spr_target target = {layout, {layout == SPR_BSR ? height : 0, layout == SPR_BSR ? width : 0}};
    if (layout == SPR_SLICED_ELL)
        target.settings[SPR_SLICE_ROWS] = random_below(70);
    const spr_matrix *padded =
        converted_to(matrix_of(a, (spr_layout)random_below(3), widths, type), target);
    const model expected = layout == SPR_BSR ? in_whole_blocks(a, height, width) : a;
    const spr_layout_view view = layout_view_of(padded);
    ck_assert(view.widths == widths && view.type == (type == SPR_PATTERN ? SPR_F64 : type));
    assert_same(model_of(padded), expected);
    assert_same(model_of(converted(padded, (spr_layout)random_below(3), here)), expected);

    spr_matrix *other;
    const spr_import_options how = {sizeof how, .ownership = (spr_ownership)random_below(2)};
    OK(spr_matrix_import_layout(here, &view, &how, &other, &error));
    assert_same(model_of(keep_matrix(other)), expected);
    OK(spr_matrix_transpose(padded, &other, &error));
    ck_assert_int_eq(layout_view_of(keep_matrix(other)).layout, layout);
    assert_same(model_of(other), canonical(transposed(expected), SPR_COMPLEX_F64));
    OK(spr_matrix_cast(padded, SPR_COMPLEX_F64, (spr_widths)random_below(4), &other, &error));
    assert_same(model_of(keep_matrix(other)), expected);
}

TEST(the_arrays_are_laid_out_as_cusparse_expects, EVERYWHERE, 1) {
    const spr_matrix *a = csr_of(MODEL(3, 4, {0, 0, 1}, {0, 3, 2}, {1, 1, 3}, {2, 0, 4}));
    spr_layout_view v = layout_view_of(
        converted(converted_to(a, (spr_target){SPR_SLICED_ELL, {2}}), SPR_SLICED_ELL, NULL));
    ck_assert_mem_eq(v.buffers[SPR_OFFSETS], ((int32_t[]){0, 4, 6}), 3 * sizeof(int32_t));
    ck_assert_mem_eq(v.buffers[SPR_COL_INDICES], ((int32_t[]){0, 1, 3, -1, 0, -1}),
                     6 * sizeof(int32_t));
    v = layout_view_of(converted(a, SPR_ELL, NULL));
    ck_assert_mem_eq(v.buffers[SPR_COL_INDICES], ((int32_t[]){0, 1, 0, 3, -1, -1}),
                     6 * sizeof(int32_t));
    v = layout_view_of(converted(converted_to(a, (spr_target){SPR_BSR, {3, 2}}), SPR_BSR, NULL));
    const double cells[] = {1, 0, 0, 3, 4, 0, 0, 2, 0, 0, 0, 0};
    ck_assert_int_eq(v.nnz, COUNT(cells));
    for (int i = 0; i < COUNT(cells); i++)
        ck_assert_double_eq(((const double *)v.buffers[SPR_VALUES])[i], cells[i]);
}

TEST(the_block_size_is_detected, EVERYWHERE, 7) {
    seed_random(_i);
    const int64_t side = 1 + _i, n = 240 * side;
    const model full = in_whole_blocks(random_model(n, n, 900, SPR_F64), side, side);
    model a = empty_model(n, n, full.count);
    for (const entry *e = full.entries; e < full.entries + full.count; e++)
        if (random_below(20)) /* as where zeros were dropped */
            add_entry(&a, e->row, e->col, 1);
    int64_t found;
    OK(spr_matrix_detect_block_size(matrix_of(a, (spr_layout)(_i % 3), SPR_32_32, SPR_F32), NULL,
                                    &found, &error));
    ck_assert_int_eq(found, side);
    const spr_matrix *bsr = converted(csr_of(a), SPR_BSR, here);
    ck_assert_int_eq(layout_view_of(bsr).parameters[SPR_BLOCK_COLS], side);
    ck_assert_ptr_eq(layout_view_of(converted(bsr, SPR_BSR, here)).buffers[SPR_VALUES],
                     layout_view_of(bsr).buffers[SPR_VALUES]);
    assert_same(model_of(converted_to(bsr, (spr_target){SPR_BSR, {2 * side}})),
                in_whole_blocks(a, 2 * side, 2 * side));
}

TEST(padding_that_cannot_fit_is_refused_unallocated, ON_CPU | ON_GPU, 3) {
    enum { N = 3000, LIMIT = 1 << 20 };
    model a = empty_model(N, N, N);
    for (int64_t j = 0; j < N; j++)
        add_entry(&a, 0, j, 1);
    spr_context *tight = context_like_here(LIMIT, (spr_allocator){0});
    const spr_matrix *csr = converted(csr_of(a), SPR_CSR, tight);
    const spr_target targets[] = {{SPR_ELL, {0}}, {SPR_SLICED_ELL, {32}}, {SPR_BSR, {100}}};
    spr_matrix *padded;
    FAILS(spr_context_host(here) != here ? SPR_ERROR_DEVICE_MEMORY : SPR_ERROR_MEMORY,
          "over the memory limit",
          spr_matrix_convert_to(csr, targets[_i], tight, NULL, &padded, &error));
    ck_assert_uint_lt(spr_context_peak_bytes(tight), LIMIT / 8);
}

static spr_status import(spr_layout_view view, int index_base, model *found) {
    const spr_import_options how = {sizeof how, .index_base = index_base};
    spr_matrix *matrix;
    const spr_status status = spr_matrix_import_layout(here, &view, &how, &matrix, &error);
    if (status == SPR_OK)
        *found = model_of(keep_matrix(matrix));
    return status;
}

TEST(a_callers_blocks_are_checked_and_sorted, EVERYWHERE, 1) {
    model found = {0};
    int32_t offsets[] = {1, 4}, cols[] = {2, 1, 2};
    spr_layout_view v = {sizeof v, SPR_BSR,   SPR_32_32,
                         SPR_F64,  1,         4,
                         0,        {1, 2, 3}, {offsets, NULL, cols, (double[]){1, 2, 3, 4, 5, 6}}};
    OK(import(v, 1, &found));
    assert_same(found, MODEL(1, 4, {0, 0, 3}, {0, 1, 4}, {0, 2, 6}, {0, 3, 8}));
    FAILS(SPR_ERROR_DATA, "`index_base = 1`", import(v, 0, &found));
    cols[1] = 3;
    FAILS(SPR_ERROR_DATA, "counted in blocks: col_indices[1] is 3", import(v, 1, &found));
    v.parameters[SPR_BLOCK_COLS] = 3;
    FAILS(SPR_ERROR_ARGUMENT, "cannot be 1 x 4, block_rows = 1, block_cols = 3",
          import(v, 1, &found));
    v.parameters[SPR_BLOCK_COLS] = 0;
    FAILS(SPR_ERROR_ARGUMENT, "block_cols = 0", import(v, 1, &found));
    spr_matrix *matrix;
    const spr_matrix *a = csr_of(MODEL(3, 4, {0, 0, 1}));
    FAILS(SPR_ERROR_MISMATCH, "2 x 2 do not divide",
          spr_matrix_convert_to(a, (spr_target){SPR_BSR, {2}}, here, NULL, &matrix, &error));
    FAILS(SPR_ERROR_MISMATCH, "do not divide",
          spr_matrix_convert_to(a, (spr_target){SPR_BSR, {-1}}, here, NULL, &matrix, &error));
    FAILS(SPR_ERROR_ARGUMENT, "has 0 settings",
          spr_matrix_convert_to(a, (spr_target){SPR_ELL, {2}}, here, NULL, &matrix, &error));
    FAILS(SPR_ERROR_ARGUMENT, "has no pattern",
          spr_matrix_cast(converted(a, SPR_BSR, here), SPR_PATTERN, SPR_WIDTHS_AUTO, &matrix,
                          &error));
    FAILS(
        SPR_ERROR_ARGUMENT, "use spr_matrix_import_layout",
        spr_matrix_import(here, spr_matrix_get_view(converted(a, SPR_BSR, here)), &matrix, &error));
}

TEST(a_callers_slices_are_checked_and_sorted, EVERYWHERE, 3) {
    model found = {0};
    int32_t offsets[] = {0, 6, 8}, cols[] = {2, -1, 0, 1, 2, -1, 1, -1};
    spr_layout_view v = {sizeof v,
                         SPR_SLICED_ELL,
                         SPR_32_32,
                         SPR_F64,
                         3,
                         3,
                         0,
                         {2, 8},
                         {offsets, NULL, cols, (double[]){1, 9, 2, 3, 4, 9, 5, 9}}};
    OK(import(v, 0, &found));
    assert_same(found, MODEL(3, 3, {0, 0, 2}, {0, 2, 5}, {1, 1, 3}, {2, 1, 5}));
    FAILS(SPR_ERROR_ARGUMENT, "`index_base` is for", import(v, 1, &found));
    cols[7] = 0;
    FAILS(SPR_ERROR_DATA, "col_indices[7] is 0, in a row past", import(v, 0, &found));
    cols[3] = -2;
    FAILS(SPR_ERROR_DATA, "col_indices[3] is -2", import(v, 0, &found));
    offsets[1] = (int32_t[]){5, 10, -2}[_i];
    FAILS(SPR_ERROR_DATA, "offsets[1] is", import(v, 0, &found));
    v.layout = SPR_ELL;
    v.parameters[SPR_ELL_WIDTH] = INT64_MAX;
    FAILS(SPR_ERROR_ARGUMENT, "width = 9223", import(v, 0, &found));
}
