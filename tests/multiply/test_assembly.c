/* Assembly, and bare values for a plan. */
#include "multiply/plan.h"
#include "support/model.h"

#include <float.h>

static spr_assembly *assembly_of(model list, spr_widths widths) {
    spr_assembly *assembly;
    OK(spr_assembly_create(here, view_of(list, SPR_COO, widths, SPR_F64), 0, &assembly, &error));
    return assembly;
}

/* Gives the list new values, and those as a vector on the CPU. */
static spr_array *redraw(model list, spr_type type, double unit) {
    for (entry *e = list.entries; e < list.entries + list.count; e++)
        e->value = unit * random_value(type);
    spr_array *values;
    OK(spr_array_borrow(
        NULL, spr_vector_view(type, list.count, view_of(list, SPR_COO, SPR_32_32, type).values),
        &values, &error));
    return keep_array(values);
}

static void assert_multiplies(spr_plan *plan, spr_operation operation, model a) {
    const model op_a = operation == SPR_NO_TRANSPOSE ? canonical(a, SPR_F64) : transposed(a);
    for (int64_t k = 0; k < op_a.count && operation == SPR_CONJUGATE_TRANSPOSE; k++)
        op_a.entries[k].value = conj(op_a.entries[k].value);
    const spr_type type = plan->options.type;
    const double complex *x = random_values(op_a.cols, type);
    spr_array *y = array_of(type, SPR_COLUMN_MAJOR, op_a.rows, 1, random_values(op_a.rows, type));
    OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1,
                         array_of(type, SPR_COLUMN_MAJOR, op_a.cols, 1, x), 0, y, &error));
    assert_values(y, product_of(op_a, x, 1));
}

static spr_plan *plan_for(const spr_matrix *matrix, spr_type type, spr_operation operation) {
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = type;
    options.operation = operation;
    options.storage = type == SPR_F64 && random_below(2) ? SPR_F32 : SPR_TYPE_AUTO;
    spr_plan *plan;
    OK(spr_plan_create(matrix, random_below(2) ? reordered(matrix, "random", NULL) : NULL, &options,
                       NULL, &plan, &error));
    return keep_plan(plan);
}

/* Sevenths round, so another order of sums would show. */
TEST(an_assembly_gives_the_bits_of_an_import, EVERYWHERE, 30) {
    seed_random(_i);
    const spr_type type = MATRIX_TYPES[1 + _i % 5];
    const int64_t rows = random_below(_i % 4 ? 60 : 3), cols = random_below(40);
    const model list = random_model(
        rows, cols, rows && cols ? random_below(_i < 3 ? large(200000) : 5000) : 0, type);
    spr_assembly *assembly = assembly_of(list, (spr_widths)(1 + _i % 3));
    for (int again = 0; again < 2; again++) {
        spr_matrix *found;
        OK(spr_assemble(assembly, redraw(list, type, type == SPR_I64 ? 1 : 1 / 7.0), &found,
                        &error));
        ck_assert_ptr_eq(spr_matrix_get_view(found).offsets,
                         spr_matrix_get_view(spr_assembly_pattern(assembly)).offsets);
        assert_same(model_of(keep_matrix(found)),
                    model_of(matrix_of(list, SPR_COO, SPR_32_32, type)));
    }
    spr_assembly_free(assembly);
}

TEST(an_assembly_fills_a_plan, EVERYWHERE, 12) {
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4];
    const spr_operation operation = (spr_operation)(_i / 4);
    const model list = random_model(70, 50, 3000, type);
    spr_assembly *assembly = assembly_of(list, SPR_32_32);
    spr_plan *plan = plan_for(spr_assembly_pattern(assembly), type, operation);
    for (int again = 0; again < 3; again++) {
        OK(spr_plan_assemble(plan, assembly, redraw(list, again == 2 ? SPR_I32 : type, 1), &error));
        assert_multiplies(plan, operation, list);
    }
    spr_assembly_free(assembly);
    const model other = random_model(70, 50, 3000, type);
    assembly = assembly_of(other, SPR_32_32);
    FAILS(SPR_ERROR_MISMATCH, "the new matrix",
          spr_plan_assemble(plan, assembly, redraw(other, type, 1), &error));
    assert_multiplies(plan, operation, list);
    spr_assembly_free(assembly);
}

TEST(a_plan_takes_values_in_the_order_of_any_layout, EVERYWHERE, 36) {
    seed_random(_i);
    const spr_layout layout =
        (spr_layout[]){SPR_CSR, SPR_CSC, SPR_COO, SPR_BSR, SPR_ELL, SPR_SLICED_ELL}[_i % 6];
    const spr_operation operation = (spr_operation)(_i / 6 % 3);
    const spr_type type = FLOATING_TYPES[random_below(4)];
    const spr_target target = {layout, {layout == SPR_BSR ? 3 : 0}};
    const model a = canonical(random_model(90, 60, _i < 30 ? 700 : 0, type), type);
    const spr_matrix *first = converted_to(matrix_of(a, SPR_CSR, SPR_32_32, type), target);
    spr_plan *plan = plan_for(first, type, operation);
    FAILS(SPR_ERROR_ARGUMENT, "call spr_plan_bind",
          spr_plan_update_values(plan, redraw(a, type, 1), &error));
    OK(spr_plan_bind(plan, first, NULL, &error));
    const spr_layout_view next =
        layout_view_of(converted_to(matrix_of(a, SPR_CSR, SPR_32_32, type), target));
    spr_layout_descriptor descriptor = SPR_LAYOUT_DESCRIPTOR_INIT;
    int64_t lengths[SPR_MAX_BUFFERS] = {0};
    OK(spr_layout_describe(layout, &descriptor, &error));
    descriptor.lengths(&next, descriptor.user, lengths);
    spr_array *values;
    OK(spr_array_borrow(here, spr_vector_view(type, lengths[SPR_VALUES], next.buffers[SPR_VALUES]),
                        &values, &error));
    OK(spr_plan_update_values(plan, keep_array(values), &error));
    assert_multiplies(plan, operation, a);
    FAILS(SPR_ERROR_MISMATCH, "must be a vector of",
          spr_plan_update_values(plan, redraw(MODEL(1, 1, {0, 0, 1}), type, 1), &error));
}

TEST(an_assembly_updates_a_solver, EVERYWHERE, 1) {
    const spr_matrix_view pairs = {SPR_COO,
                                   SPR_32_32,
                                   .rows = 2,
                                   .cols = 2,
                                   .nnz = 4,
                                   .row_indices = (int32_t[]){2, 1, 2, 1},
                                   .col_indices = (int32_t[]){2, 1, 2, 1}};
    spr_assembly *assembly;
    FAILS(SPR_ERROR_DATA, "`index_base = 1`",
          spr_assembly_create(here, pairs, 0, &assembly, &error));
    OK(spr_assembly_create(here, pairs, 1, &assembly, &error));
    spr_matrix *a;
    spr_solver *solver;
    spr_array *x;
    OK(spr_assemble(assembly,
                    array_of(SPR_F64, SPR_ROW_MAJOR, 4, 1, (double complex[]){1, 1, 1, 1}), &a,
                    &error));
    OK(spr_solver_create(keep_matrix(a), NULL, NULL, &solver, &error));
    OK(spr_solver_assemble(solver, assembly,
                           array_of(SPR_F64, SPR_ROW_MAJOR, 4, 1, (double complex[]){1, 3, 3, 5}),
                           NULL, &error));
    FAILS(SPR_ERROR_RANGE, "entries at (1, 1)",
          spr_solver_assemble(
              solver, assembly,
              array_of(SPR_F64, SPR_ROW_MAJOR, 4, 1, (double complex[]){DBL_MAX, 1, DBL_MAX, 1}),
              NULL, &error));
    OK(spr_solver_solve(solver, array_of(SPR_F64, SPR_ROW_MAJOR, 2, 1, (double complex[]){8, 8}),
                        NULL, &x, NULL, &error));
    const double complex *found = values_of(keep_array(x));
    ck_assert_double_lt(cabs(found[0] - 1) + cabs(found[1] - 2), 1e-12);
    spr_solver_free(solver);
    spr_assembly_free(assembly);
}
