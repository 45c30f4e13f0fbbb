#include <spreorder/spreorder.h>

int main(void) {
    static spr_context *gpu; /* stays NULL, the CPU, if there is no GPU */
    static spr_matrix *a;
    static spr_plan *plan;
    static spr_array *x, *y;
    spr_error e;
    spr_context_create_cuda(NULL, &gpu, NULL);
    const bool failed =
        spr_matrix_read(gpu, spr_from_path("A.mtx"), NULL, &a, &e) ||
        spr_array_read(gpu, spr_from_path("x.txt"), NULL, &x, &e) ||
        spr_array_create(gpu, spr_vector_view(SPR_F64, spr_matrix_get_view(a).rows, 0), &y, &e) ||
        spr_choose_plan(a, SPR_ORIGINAL_ORDER, NULL, NULL, &plan, NULL, &e) ||
        spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1.0, x, 0.0, y, &e) ||
        spr_array_write(y, spr_to_stream(stdout, "y.txt"), NULL, &e);
    if (failed)
        fprintf(stderr, "%s\n", e.message);
    return failed;
}
