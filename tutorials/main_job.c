#include <spreorder/spreorder.h>

int main(int argc, char **argv) {
    spr_error e;
    spr_context *gpu = NULL; /* stays NULL, the CPU, if there is no GPU */
    spr_matrix *a = NULL;
    spr_ordering *rcm = NULL;
    spr_plan *plan = NULL;
    spr_array *x = NULL, *y = NULL;
    spr_context_create_cuda(NULL, &gpu, NULL);
    const bool failed =
        spr_matrix_read(gpu, spr_from_path(argc > 1 ? argv[1] : "A.mtx"), NULL, &a, &e) ||
        spr_array_read(gpu, spr_from_path(argc > 2 ? argv[2] : "x.txt"), NULL, &x, &e) ||
        spr_reorder(a, "rcm", NULL, NULL, &rcm, &e) ||
        spr_plan_create(a, rcm, NULL, NULL, &plan, &e) ||
        spr_array_create(gpu, spr_vector_view(SPR_F64, spr_matrix_get_view(a).rows, NULL), &y,
                         &e) ||
        spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1.0, x, 0.0, y, &e) ||
        spr_array_write(y, spr_to_stream(stdout, "y.txt"), NULL, &e);
    if (failed)
        fprintf(stderr, "%s\n", e.message);
    spr_array_free(y);
    spr_array_free(x);
    spr_plan_free(plan);
    spr_ordering_free(rcm);
    spr_matrix_free(a);
    spr_context_free(gpu);
    return failed;
}
