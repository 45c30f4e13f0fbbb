// Tutorial 3: your own kernel on the GPU, under two orderings. See docs/tutorials/gpu.md.
#include "check.h"

#include <cmath>
#include <vector>

namespace {

constexpr int exit_skipped = 77;
constexpr int repeats = 20;

__global__ void my_spmv(int rows, const int *offsets, const int *cols, const double *values,
                        const double *x, double *y) {
    const int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    double sum = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; k++)
        sum += values[k] * x[cols[k]];
    y[row] = sum;
}

void run_my_kernel(const spr_matrix *a, const spr_array *x, spr_array *y) {
    const spr_matrix_view csr = spr_matrix_get_view(a);
    auto *stream = static_cast<cudaStream_t>(spr_context_stream(spr_matrix_context(a)));
    my_spmv<<<static_cast<unsigned>(csr.rows / 256 + 1), 256, 0, stream>>>(
        static_cast<int>(csr.rows), static_cast<const int *>(csr.offsets),
        static_cast<const int *>(csr.col_indices), static_cast<const double *>(csr.values),
        static_cast<const double *>(spr_array_get_view(x).data),
        static_cast<double *>(spr_array_data(y)));
}

template <class Product>
void print_time(const char *label, spr_context *gpu, Product product) {
    const spr_work_fn run_all = [](void *user, spr_error *) {
        for (int i = 0; i < repeats; i++)
            (*static_cast<Product *>(user))();
        return SPR_OK;
    };
    double seconds = 0;
    product(); // warm up
    check(spr_context_time(gpu, run_all, &product, &seconds, &error));
    printf("%-22s %8.1f us\n", label, 1e6 * seconds / repeats);
}

std::vector<double> download(const spr_array *array) {
    std::vector<double> values(spr_array_get_view(array).rows);
    check(spr_array_export(array, values.data(), values.size() * sizeof(double), &error));
    return values;
}

// Puts a permuted result back in the original order, and compares it with the first.
void check_result(const spr_array *permuted_y, const spr_ordering *ordering,
                  const std::vector<double> &first) {
    spr_array *y = nullptr;
    check(spr_array_unpermute(permuted_y, ordering, SPR_ROWS, &y, &error));
    const std::vector<double> found = download(y);
    spr_array_free(y);
    double difference = 0;
    double norm = 0;
    for (size_t i = 0; i < first.size(); i++) {
        difference = std::hypot(difference, found[i] - first[i]);
        norm = std::hypot(norm, first[i]);
    }
    if (!(difference <= 1e-12 * norm)) {
        fprintf(stderr, "the results differ by %g\n", difference);
        exit(EXIT_FAILURE);
    }
}

void run_reordered(const char *label, const char *method, bool tuned, const spr_matrix *a,
                   const spr_array *x, const std::vector<double> &first) {
    spr_context *gpu = spr_matrix_context(a);
    spr_ordering *ordering = nullptr;
    spr_array *permuted_x = nullptr;
    spr_array *permuted_y = nullptr;
    check(spr_reorder(a, method, nullptr, nullptr, &ordering, &error)); // runs on the GPU
    check(spr_array_permute(x, ordering, SPR_COLUMNS, &permuted_x, &error));
    check(spr_array_create(gpu, spr_vector_view(SPR_F64, spr_matrix_get_view(a).rows, nullptr),
                           &permuted_y, &error));
    if (tuned) {
        spr_plan *plan = nullptr;
        check(spr_plan_create(a, ordering, nullptr, nullptr, &plan, &error));
        print_time(label, gpu, [&] {
            check(
                spr_plan_multiply(plan, SPR_PERMUTED_ORDER, 1, permuted_x, 0, permuted_y, &error));
        });
        spr_plan_free(plan);
    } else {
        spr_matrix *b = nullptr;
        check(spr_matrix_permute(a, ordering, SPR_BOTH_SIDES, nullptr, &b, &error));
        print_time(label, gpu, [&] { run_my_kernel(b, permuted_x, permuted_y); });
        spr_matrix_free(b);
    }
    check_result(permuted_y, ordering, first);
    spr_array_free(permuted_y);
    spr_array_free(permuted_x);
    spr_ordering_free(ordering);
}

} // namespace

int main(int count, char **words) {
    if (count != 2) {
        fprintf(stderr, "usage: %s MATRIX\n", words[0]);
        return EXIT_FAILURE;
    }
    spr_context *gpu = nullptr;
    if (spr_context_create_cuda(nullptr, &gpu, &error) != SPR_OK) {
        fprintf(stderr, "this tutorial needs a GPU: %s\n", error.message);
        return exit_skipped;
    }

    // The kernel above is written for doubles and 32-bit indices, so ask for those.
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = SPR_F64;
    options.widths = SPR_32_32;
    spr_matrix *host_a = nullptr;
    check(spr_matrix_read(nullptr, spr_from_path(words[1]), &options, &host_a, &error));
    const spr_matrix_view shape = spr_matrix_get_view(host_a);
    std::vector<double> raw(shape.cols);
    for (size_t j = 0; j < raw.size(); j++)
        raw[j] = static_cast<double>(1 + j % 7);
    spr_array *host_x = nullptr;
    check(spr_array_borrow(nullptr, spr_vector_view(SPR_F64, shape.cols, raw.data()), &host_x,
                           &error));

    spr_matrix *a = nullptr;
    spr_array *x = nullptr;
    spr_array *y = nullptr;
    check(spr_matrix_convert(host_a, SPR_CSR, gpu, nullptr, &a, &error));
    check(spr_array_copy(host_x, gpu, &x, &error));
    check(spr_array_create(gpu, spr_vector_view(SPR_F64, shape.rows, nullptr), &y, &error));
    print_time("my kernel, as given", gpu, [&] { run_my_kernel(a, x, y); });
    const std::vector<double> first = download(y);

    run_reordered("my kernel, gray", "gray", false, a, x, first);
    run_reordered("my kernel, rcm", "rcm", false, a, x, first);
    run_reordered("tuned plan, rcm", "rcm", true, a, x, first);
    puts("all results match the first");

    spr_array_free(y);
    spr_array_free(x);
    spr_matrix_free(a);
    spr_array_free(host_x);
    spr_matrix_free(host_a);
    spr_context_free(gpu);
    return EXIT_SUCCESS;
}
