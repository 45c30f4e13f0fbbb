/* Importing matrices as other codes hold them: counted from 1, or as one triangle. */
#include "support/model.h"

static void count_from_one(const void *indices, int64_t count, bool wide) {
    for (int64_t i = 0; i < count; i++)
        if (wide)
            ((int64_t *)indices)[i]++;
        else
            ((int32_t *)indices)[i]++;
}

static spr_matrix_view from_one(spr_matrix_view v) {
    count_from_one(v.offsets, v.layout == SPR_COO ? 0 : 1 + (v.layout == SPR_CSR ? v.rows : v.cols),
                   v.widths != SPR_32_32);
    count_from_one(v.row_indices, v.nnz, v.widths == SPR_64_64);
    count_from_one(v.col_indices, v.nnz, v.widths == SPR_64_64);
    return v;
}

static const void *placed(const void *data, int64_t count, spr_type type) {
    spr_array *array;
    OK(spr_array_import(here, spr_vector_view(type, count, data), &array, &error));
    return spr_array_data(keep_array(array));
}

static spr_matrix_view in_place(spr_matrix_view v) {
    const spr_type index = v.widths == SPR_64_64 ? SPR_I64 : SPR_I32;
    v.offsets =
        placed(v.offsets, v.layout == SPR_COO ? 0 : 1 + (v.layout == SPR_CSR ? v.rows : v.cols),
               v.widths == SPR_32_32 ? SPR_I32 : SPR_I64);
    v.row_indices = placed(v.row_indices, v.nnz, index);
    v.col_indices = placed(v.col_indices, v.nnz, index);
    v.values = v.type == SPR_PATTERN ? NULL : placed(v.values, v.nnz, v.type);
    return v;
}

static void forget(void *data, void *user) {
    (void)data;
    ++*(int *)user;
}

TEST(a_triangle_counted_from_one_gives_the_whole_matrix, EVERYWHERE, 100) {
    seed_random(_i);
    const spr_symmetry symmetry = (spr_symmetry)(SPR_GENERAL + _i % 4);
    const bool skew = symmetry == SPR_SKEW_SYMMETRIC;
    const spr_type type = MATRIX_TYPES[skew ? 1 + random_below(5) : random_below(6)];
    const int64_t n = random_below(2) ? random_below(4) : random_below(200), side = random_below(3);
    const model drawn = random_model(n, n, 6 * n, type);
    model triangle = empty_model(n, n, drawn.count), whole = empty_model(n, n, 2 * drawn.count);
    for (const entry *e = drawn.entries; e < drawn.entries + drawn.count; e++) {
        const bool wants_lower = side == 2 ? (e->row + e->col) % 2 : side;
        const int64_t row = (e->row > e->col) == wants_lower ? e->row : e->col,
                      col = e->row + e->col - row;
        const double complex value = row != col ? e->value : skew ? 0 : creal(e->value);
        add_entry(&triangle, row, col, value);
        add_entry(&whole, row, col, value);
        if (row != col && symmetry != SPR_GENERAL)
            add_entry(&whole, col, row,
                      skew                        ? -value
                      : symmetry == SPR_HERMITIAN ? conj(value)
                                                  : value);
    }
    int released = 0;
    const spr_import_options how = {
        sizeof how, (spr_ownership)random_below(3), (int)random_below(2), symmetry, forget,
        &released};
    spr_matrix_view view =
        view_of(triangle, (spr_layout)random_below(3), (spr_widths)(1 + random_below(3)), type);
    view = in_place(how.index_base ? from_one(view) : view);
    for (int again = 0; again < 2; again++) { /* the first must have left the arrays alone */
        spr_matrix *a;
        OK(spr_matrix_import_as(here, view, &how, &a, &error));
        ck_assert(spr_matrix_get_view(a).layout == view.layout &&
                  spr_matrix_get_view(a).widths == view.widths);
        spr_matrix *copy;
        const spr_matrix_view found = spr_matrix_get_view(a);
        OK(spr_matrix_import(here, found, &copy, &error));
        assert_same(model_of(keep_matrix(copy)), canonical(whole, type));
        spr_matrix_free(a);
    }
    ck_assert_int_eq(released, how.ownership != SPR_ADOPT ? 0 : type == SPR_PATTERN ? 4 : 6);
}

static spr_status import(spr_matrix_view view, int index_base, spr_symmetry symmetry) {
    const spr_import_options how = {sizeof how, .index_base = index_base, .symmetry = symmetry};
    spr_matrix *a;
    const spr_status status = spr_matrix_import_as(here, view, &how, &a, &error);
    spr_matrix_free(a);
    return status;
}

static spr_matrix_view csr_view(model a, spr_type type) {
    return view_of(a, SPR_CSR, SPR_32_32, type);
}

TEST(the_wrong_base_or_symmetry_is_named, EVERYWHERE, 1) {
    const model a = MODEL(3, 3, {0, 0, 2 * I}, {1, 2, 1}, {2, 1, 1});
    FAILS(SPR_ERROR_DATA, "offsets[0] is 1, not 0; `index_base = 1`",
          import(from_one(csr_view(a, SPR_F64)), 0, SPR_GENERAL));
    FAILS(SPR_ERROR_DATA, "offsets[0] is 0, not 1; `index_base = 0`",
          import(csr_view(a, SPR_F64), 1, SPR_GENERAL));
    FAILS(SPR_ERROR_DATA, "is 3, outside the matrix's 3 rows; `index_base = 1`",
          import(from_one(view_of(a, SPR_COO, SPR_64_64, SPR_F64)), 0, SPR_GENERAL));
    FAILS(SPR_ERROR_DATA, "col_indices[0] is 4, outside",
          import(from_one(csr_view(MODEL(3, 3, {0, 3, 1}), SPR_F64)), 1, SPR_GENERAL));
    FAILS(SPR_ERROR_ARGUMENT, "is 0 or 1", import(csr_view(a, SPR_F64), 2, SPR_GENERAL));
    FAILS(SPR_ERROR_DATA, "entry (2, 3) is stored in both",
          import(from_one(csr_view(a, SPR_F64)), 1, SPR_SYMMETRIC));
    FAILS(SPR_ERROR_DATA, "entry (0, 0) is not real",
          import(csr_view(a, SPR_COMPLEX_F32), 0, SPR_HERMITIAN));
    FAILS(SPR_ERROR_DATA, "entry (0, 0) is not zero",
          import(csr_view(a, SPR_COMPLEX_F64), 0, SPR_SKEW_SYMMETRIC));
    FAILS(SPR_ERROR_DATA, "no negative",
          import(csr_view(MODEL(2, 2, {1, 0, -0x1p63}), SPR_I64), 0, SPR_SKEW_SYMMETRIC));
    FAILS(SPR_ERROR_ARGUMENT, "a pattern cannot",
          import(csr_view(a, SPR_PATTERN), 0, SPR_SKEW_SYMMETRIC));
    FAILS(SPR_ERROR_MISMATCH, "square",
          import(csr_view(MODEL(1, 2, {0, 1, 1}), SPR_F64), 0, SPR_SYMMETRIC));
}
