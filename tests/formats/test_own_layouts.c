/* Registered layouts and conversions. */
#include "support/model.h"
#include "support/own_layout.h"

static spr_matrix *as_records(model a, spr_widths widths, spr_type type, int64_t spare) {
    const spr_matrix *on_host = converted(matrix_of(a, SPR_CSC, widths, type), SPR_CSC, NULL);
    return converted_to(on_host, (spr_target){record_layout(), {spare}});
}

static model small(void) {
    static entry entries[] = {{0, 0, 1}, {0, 2, 0}, {1, 1, 3}, {2, 0, 4}};
    return (model){3, 3, COUNT(entries), entries};
}

TEST(every_operation_takes_a_registered_layout, EVERYWHERE, 18) {
    seed_random(_i);
    const spr_type type = MATRIX_TYPES[_i % 6];
    const model a = canonical(random_model(40, 30, 200, type), type);
    const spr_matrix *records = as_records(a, (spr_widths)(1 + _i % 3), type, 5);
    ck_assert_str_eq(spr_layout_name(spr_matrix_get_view(records).layout), "records");
    ck_assert_ptr_eq(spr_matrix_context(records), here);
    ck_assert_ptr_null(spr_matrix_get_view(records).values);
    assert_same(model_of(converted(records, SPR_SLICED_ELL, here)), a);

    const spr_ordering *ordering = reordered(records, "rcm", NULL);
    spr_matrix *b;
    OK(spr_matrix_permute(records, ordering, SPR_BOTH_SIDES, NULL, &b, &error));
    ck_assert(layout_view_of(keep_matrix(b)).layout == record_layout() &&
              layout_view_of(b).parameters[RECORD_SPARE] == 5);
    assert_same(model_of(b), canonical(permuted(a, map_of(ordering, SPR_ROWS, SPR_NEW_OF_OLD),
                                                map_of(ordering, SPR_COLUMNS, SPR_NEW_OF_OLD)),
                                       type));
    OK(spr_matrix_transpose(records, &b, &error));
    assert_same(model_of(keep_matrix(b)), canonical(transposed(a), type));
    OK(spr_matrix_cast(records, SPR_COMPLEX_F64, (spr_widths)(1 + _i / 6), &b, &error));
    assert_same(model_of(keep_matrix(b)), a);

    const double complex *x = random_values(a.cols, SPR_F64);
    spr_array *y;
    OK(spr_multiply(records, array_of(SPR_F64, SPR_COLUMN_MAJOR, a.cols, 1, x), NULL, &y, &error));
    assert_values(keep_array(y), product_of(a, x, 1));

    const char *path = scratch_path("a.mtx");
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.layout = record_layout();
    OK(spr_matrix_write(records, spr_to_path(path), NULL, &error));
    OK(spr_matrix_read(here, spr_from_path(path), &options, &b, &error));
    ck_assert_int_eq(layout_view_of(keep_matrix(b)).layout, record_layout());
    assert_same(model_of(b), a);
}

/* Its conversions run only on the CPU, which a matrix on a device reaches unasked. */
TEST(routes_keep_intermediates_and_obey_the_policy, EVERYWHERE, 1) {
    const spr_matrix *records = as_records(small(), SPR_32_32, SPR_F64, 0);
    spr_policy policy = SPR_POLICY_INIT;
    OK(spr_route_create(true, &policy.route, &error));
    keep_route(policy.route);
    spr_matrix *csc;
    OK(spr_matrix_convert(records, SPR_CSC, here, &policy, &csc, &error));
    assert_same(model_of(keep_matrix(csc)), small());
    const bool is_on_host =
        spr_context_host(here) == here && strcmp(spr_context_name(here), "cpu") == 0;
    const spr_route_step step = spr_route_get_step(policy.route, !is_on_host);
    ck_assert(step.from_layout == record_layout() && step.to_layout == SPR_COO);
    ck_assert_str_eq(spr_context_name(step.to_context), "cpu");
    assert_same(model_of(step.result), small());
    policy.contexts = &here;
    policy.context_count = 1;
    policy.forbid_conversion = is_on_host;
    FAILS(SPR_ERROR_NO_ROUTE, "no route from records",
          spr_matrix_convert(records, SPR_CSC, here, &policy, &csc, &error));
}

TEST(a_faulty_conversion_gives_a_clean_error, EVERYWHERE, WRITES_BACKWARDS) {
    static const struct {
        spr_status status;
        const char *words;
    } OUTCOMES[] = {
        [GIVES_UP] = {SPR_ERROR_EXTERNAL, "from records to COO: it failed, and gave no"},
        [IS_CANCELLED] = {SPR_ERROR_CANCELLED, "from records to COO: enough"},
        [ALLOCATES_NOTHING] = {SPR_ERROR_EXTERNAL, "did not call spr_draft_allocate"},
        [WRITES_BAD_INDEX] = {SPR_ERROR_DATA, "to COO: col_indices[1] is -7"},
        [GROWS_UNALLOCATED] = {SPR_ERROR_EXTERNAL, "not of the size"},
        [SWAPS_BUFFER] = {SPR_ERROR_EXTERNAL, "buffer 3 is not the one"}};
    const spr_matrix *records = as_records(small(), SPR_32_32, SPR_F64, 0);
    spr_matrix *csr;
    record_fault = (fault)(1 + _i);
    const spr_status status = spr_matrix_convert(records, SPR_CSR, here, NULL, &csr, &error);
    record_fault = NO_FAULT;
    if (1 + _i == WRITES_BACKWARDS) {
        OK(status);
        assert_same(model_of(keep_matrix(csr)), small());
    } else {
        FAILS(OUTCOMES[1 + _i].status, OUTCOMES[1 + _i].words, status);
        ck_assert_ptr_null(csr);
    }
}

static int calls;

/* It lets the library do the work, which must not come back here. */
static spr_status count_and_pad(const spr_matrix *from, spr_draft *to, void *user,
                                spr_error *failure) {
    ++*(int *)user;
    spr_matrix *ell;
    spr_status status = spr_matrix_convert(from, SPR_ELL, NULL, NULL, &ell, failure);
    if (status != SPR_OK)
        return status;
    const spr_layout_view v = layout_view_of(ell);
    const size_t cells = (size_t)(v.rows * v.parameters[SPR_ELL_WIDTH]);
    status = spr_draft_allocate(to, failure);
    to->parameters[SPR_ELL_WIDTH] = v.parameters[SPR_ELL_WIDTH];
    if (status == SPR_OK && (status = spr_draft_allocate(to, failure)) == SPR_OK) {
        memcpy(to->buffers[SPR_COL_INDICES], v.buffers[SPR_COL_INDICES], cells * sizeof(int32_t));
        memcpy(to->buffers[SPR_VALUES], v.buffers[SPR_VALUES], cells * spr_type_size(v.type));
    }
    spr_matrix_free(ell);
    return status;
}

TEST(a_conversion_between_built_in_layouts_is_taken_where_cheaper, ON_CPU, 1) {
    spr_conversion own = {sizeof own,    SPR_CSR, SPR_ELL, SPR_CPU,  20,
                          count_and_pad, &calls,  SPR_I64, SPR_64_32};
    const spr_matrix *a = matrix_of(small(), SPR_COO, SPR_64_32, SPR_I64);
    for (int expected = 0; expected < 2; expected++, own.cost--) {
        OK(spr_conversion_register(&own, &error));
        assert_same(model_of(converted(a, SPR_ELL, here)), small());
        converted(matrix_of(small(), SPR_CSR, SPR_32_32, SPR_I64), SPR_ELL, here);
        converted(matrix_of(small(), SPR_CSR, SPR_64_32, SPR_F64), SPR_ELL, here);
        ck_assert_int_eq(calls, expected);
    }
}

TEST(a_registered_layout_is_imported_and_checked, EVERYWHERE, 1) {
    spr_layout_view v = {
        sizeof v,
        record_layout(),
        SPR_32_32,
        SPR_F32,
        2,
        3,
        1,
        {0},
        {[RECORD_VALUES] = (float[]){8}, [RECORD_PAIRS] = (int32_t[]){1, 2}, [RECORD_TAG] = "rec"}};
    spr_matrix *a;
    OK(spr_matrix_import_layout(here, &v, NULL, &a, &error));
    assert_same(model_of(keep_matrix(a)), MODEL(2, 3, {1, 2, 8}));
    ck_assert_uint_eq(spr_matrix_bytes(a), 16);
    v.buffers[RECORD_TAG] = "odd";
    FAILS(SPR_ERROR_DATA, "not a valid records: the tag is missing",
          spr_matrix_import_layout(NULL, &v, NULL, &a, &error));
    v.buffers[RECORD_PAIRS] = NULL;
    FAILS(SPR_ERROR_ARGUMENT, "needs `pairs`",
          spr_matrix_import_layout(here, &v, NULL, &a, &error));
    v.parameters[RECORD_SPARE] = -1;
    FAILS(SPR_ERROR_ARGUMENT, "spare = -1", spr_matrix_import_layout(here, &v, NULL, &a, &error));
}

TEST(bad_registrations_are_refused, ON_CPU, 1) {
    spr_layout_descriptor descriptor = SPR_LAYOUT_DESCRIPTOR_INIT;
    spr_layout layout;
    OK(spr_layout_describe(SPR_BSR, &descriptor, &error));
    ck_assert_str_eq(descriptor.parameters[SPR_BLOCK_COLS], "block_cols");
    descriptor.name = spr_layout_name(record_layout());
    FAILS(SPR_ERROR_ARGUMENT, "already is a layout",
          spr_layout_register(&descriptor, &layout, &error));
    descriptor.name = "two words";
    FAILS(SPR_ERROR_ARGUMENT, "a layout's name is",
          spr_layout_register(&descriptor, &layout, &error));
    descriptor.name = "island";
    descriptor.setting_count = 4;
    FAILS(SPR_ERROR_ARGUMENT, "4 settings", spr_layout_register(&descriptor, &layout, &error));
    descriptor.setting_count = 2;
    OK(spr_layout_register(&descriptor, &layout, &error));
    spr_matrix *result;
    FAILS(SPR_ERROR_NO_ROUTE, "to island on cpu: no conversion that is registered",
          spr_matrix_convert(csr_of(small()), layout, NULL, NULL, &result, &error));
    spr_conversion own = {sizeof own, SPR_CSR, SPR_LAST_OWN_LAYOUT,
                          SPR_CPU,    0,       .convert = count_and_pad};
    FAILS(SPR_ERROR_ARGUMENT, "31 is not a layout", spr_conversion_register(&own, &error));
    own.to = layout;
    FAILS(SPR_ERROR_ARGUMENT, "costs 1 to", spr_conversion_register(&own, &error));
}
