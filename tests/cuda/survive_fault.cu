// A kernel's fault spoils CUDA for the rest of a process, so this test is a program of its own.
// After one, every call must fail with a message, every handle must free, and the CPU must work.
#include <spreorder/spreorder.h>

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

constexpr int exit_skipped = 77;

spr_error error;
int failures = 0;

__global__ void faulty_kernel() {
    __trap();
}

void expect(spr_status status, spr_status wanted, const char *step) {
    if (status != wanted || (wanted != SPR_OK && !std::strstr(error.message, "cuda:0"))) {
        std::printf("%s: expected %s, got %s: %s\n", step, spr_status_name(wanted),
                    spr_status_name(status), error.message);
        failures++;
    }
    error = {};
}

void use_spoilt_device(spr_context *gpu, const spr_matrix *a, spr_plan *plan, const spr_array *x,
                       spr_array *y) {
    constexpr spr_status fails = SPR_ERROR_DEVICE;
    spr_matrix *matrix = nullptr;
    spr_array *array = nullptr;
    spr_ordering *ordering = nullptr;
    spr_plan *other_plan = nullptr;
    spr_context *other_context = nullptr;
    expect(spr_context_synchronize(gpu, &error), fails, "waiting");
    expect(spr_plan_multiply(plan, SPR_ORIGINAL_ORDER, 1, x, 0, y, &error), fails, "multiplying");
    expect(spr_plan_update(plan, a, nullptr, &error), fails, "updating");
    expect(spr_plan_create(a, nullptr, nullptr, nullptr, &other_plan, &error), fails, "planning");
    expect(spr_matrix_convert(a, SPR_CSC, gpu, nullptr, &matrix, &error), fails, "converting");
    expect(spr_reorder(a, "rcm", nullptr, nullptr, &ordering, &error), fails, "reordering");
    expect(spr_array_copy(y, nullptr, &array, &error), fails, "downloading");
    expect(spr_solve(a, x, nullptr, nullptr, &array, nullptr, &error), fails, "solving");
    expect(spr_context_create_cuda(nullptr, &other_context, &error), SPR_ERROR_NO_DEVICE,
           "opening");
}

} // namespace

int main() {
    spr_context *gpu = nullptr;
    if (spr_context_create_cuda(nullptr, &gpu, &error) != SPR_OK) {
        const char *required = std::getenv("SPREORDER_REQUIRE_GPU");
        std::puts(error.message);
        return required && std::strcmp(required, "1") == 0 ? EXIT_FAILURE : exit_skipped;
    }
    constexpr int64_t side = 100;
    const spr_array_view shape = spr_vector_view(SPR_F64, side * side, nullptr);
    spr_matrix *a = nullptr;
    spr_plan *plan = nullptr;
    spr_array *x = nullptr;
    spr_array *y = nullptr;
    expect(spr_generate(gpu, "star5", side, nullptr, &a, &error), SPR_OK, "generating");
    expect(spr_plan_create(a, nullptr, nullptr, nullptr, &plan, &error), SPR_OK, "planning");
    expect(spr_array_create(gpu, shape, &x, &error), SPR_OK, "making x");
    expect(spr_array_create(gpu, shape, &y, &error), SPR_OK, "making y");

    faulty_kernel<<<1, 1, 0, static_cast<cudaStream_t>(spr_context_stream(gpu))>>>();
    use_spoilt_device(gpu, a, plan, x, y);
    spr_array_free(y);
    spr_array_free(x);
    spr_plan_free(plan);
    spr_matrix_free(a);
    if (const size_t held = spr_context_bytes_in_use(gpu); held > 0) {
        std::printf("%zu bytes leaked\n", held);
        failures++;
    }
    spr_context_free(gpu);

    expect(spr_generate(nullptr, "star5", side, nullptr, &a, &error), SPR_OK, "using the CPU");
    spr_matrix_free(a);
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
