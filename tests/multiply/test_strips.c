/* The host's product with several columns, in each size of vector that the processor has. */
#include "multiply/csr/host.h"
#include "multiply/formats.h"

/* Each width fills some count of vectors exactly, or overlaps the last, or takes several strips. */
TEST(every_width_and_vector_gives_the_product, ON_CPU, 60) {
    static const int WIDTHS[] = {2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 33, 48, 64, 65, 130};
    seed_random(_i);
    const spr_type type = FLOATING_TYPES[_i % 4], stored = _i % 5 == 4 ? SPR_PATTERN : type;
    const model a = canonical(random_model(70, 50, 400, stored), stored);
    const spr_matrix *matrix = matrix_of(a, SPR_CSR, SPR_32_32, stored);
    const spr_ordering *ordering =
        ordering_of(a.rows, random_permutation(a.rows), a.cols, random_permutation(a.cols));
    spr_plan_options options = SPR_PLAN_OPTIONS_INIT;
    options.type = type;
    options.storage = type == SPR_F64 && _i % 8 == 5 ? SPR_F32 : type;
    options.columns = 130;
    spr_plan *plan;
    OK(spr_plan_create(matrix, random_below(2) ? ordering : NULL, &options, NULL, &plan, &error));
    spri_host_multiplier *host = (spri_host_multiplier *)keep_plan(plan)->first.multiplier;
    host->vector_bytes = (int)spri_min(host->vector_bytes, 16 << _i % 3);
    for (int i = 0; i < COUNT(WIDTHS); i++) {
        const double complex *values = random_values(a.cols * WIDTHS[i], type);
        const double complex *expected = product_of(a, values, WIDTHS[i]);
        const spr_array *x = array_of(type, SPR_ROW_MAJOR, a.cols, WIDTHS[i], values);
        spr_array *y = array_of(type, random_below(4) ? SPR_ROW_MAJOR : SPR_COLUMN_MAJOR, a.rows,
                                WIDTHS[i], random_values(a.rows * WIDTHS[i], type));
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error));
        assert_values(y, expected);
        OK(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 3, x, -2, y, &error));
        assert_values(y, expected);
    }
}
