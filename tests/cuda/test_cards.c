/* Every format launches within the limits of each architecture that the default build serves. */
#include "multiply/formats.h"
#include "solve/systems.h"

static void imitate(int index) {
    here = context_like_here(0, (spr_allocator){0});
    spri_card *own = &here->card;
    const spri_card *other = &CARDS[index % COUNT(CARDS)];
#define LOWER(limit) own->limit = (int)spri_min(own->limit, other->limit)
    LOWER(multiprocessors);
    LOWER(threads_per_multiprocessor);
    LOWER(shared_bytes_per_block);
    LOWER(shared_bytes_per_multiprocessor);
}

static void check_width(model a, const spr_matrix *matrix, spr_type type, int64_t columns) {
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.columns = columns;
    const double complex *x = random_values(a.cols * columns, type);
    const double complex *expected = product_of(a, x, columns);
    for (spr_storage storage = SPR_COLUMN_MAJOR; storage <= SPR_ROW_MAJOR; storage++) {
        spr_plan *plan;
        OK(spr_plan_create(matrix, NULL, &options, NULL, &plan, &error));
        spr_array *y = array_of(type, storage, a.rows, columns, expected);
        OK(spr_plan_multiply(keep_plan(plan), SPR_ORIGINAL_ORDER, 2,
                             array_of(type, storage, a.cols, columns, x), -1, y, &error));
        assert_values(y, expected);
    }
}

TEST(every_format_fits, ON_GPU, COUNT(CARDS) * COUNT(FLOATING_TYPES)) {
    /* Few values, as many as the largest dictionary holds, and more. */
    static const int64_t DISTINCT[] = {5, 3000, 4000, 20000};
    seed_random(_i);
    imitate(_i);
    const spr_type type = FLOATING_TYPES[_i / COUNT(CARDS)];
    for (int kind = 0; kind < COUNT(DISTINCT); kind++) {
        const int64_t rows = large(40000);
        const model a = kind % 2 ? LENGTHS(rows, 3, 9, 7, 12)
                                 : canonical(random_model(rows, rows, 20 * rows, type), type);
        for (int64_t k = 0; k < a.count; k++) /* single precision would round longer sums */
            a.entries[k].value = (double)random_below(
                kind % 2 || spr_type_size(type) > 8 || type == SPR_F64 ? DISTINCT[kind] : 5);
        const spr_matrix *matrix = matrix_of(a, SPR_CSR, SPR_32_32, type);
        check_products(plan_in("slices", matrix, type), a);
        check_products(plan_in("patches", matrix, type), a);
        check_update(plan_in("patches", matrix, type), a);
    }
    const model narrow = canonical(random_model(3000, 2000, 60000, type), type);
    for (int64_t columns = 4; columns <= 256; columns *= 4)
        check_width(narrow, matrix_of(narrow, SPR_CSR, SPR_32_32, type), type, columns);
}

TEST(orderings_and_solvers_fit, ON_GPU, 2 * COUNT(CARDS)) {
    seed_random(_i);
    imitate(_i);
    const model a = grid_system(100, large(400), _i / COUNT(CARDS), SPR_COMPLEX_F64);
    const double complex *expected = random_values(a.rows, SPR_COMPLEX_F64), *x;
    spr_solve_options options = by(SPR_SOLVER_AUTO);
    options.preconditioner = SPR_PRECONDITIONER_FSAI;
    options.method = "rcm";
    const spr_solve_report report =
        solved(matrix_of(a, SPR_CSR, SPR_32_32, SPR_COMPLEX_F64),
               array_of(SPR_COMPLEX_F64, SPR_COLUMN_MAJOR, a.rows, 1, product_of(a, expected, 1)),
               options, &x);
    ck_assert_int_eq(report.device, SPR_CUDA);
    ck_assert_double_lt(distance(x, expected, a.rows), 1e-6);
}
