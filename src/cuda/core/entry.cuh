// The way in from C. A Failure becomes a status here, so nothing is thrown through C.
#pragma once

#include "cuda/core/device.cuh"
#include "formats/matrix.h"

#include <new>
#include <type_traits>

namespace spri {

template <class Body>
spr_status guarded(spr_context *context, spr_error *error, Body body) noexcept {
    try {
        body(Device(context, error));
        return SPR_OK;
    } catch (const Failure &failure) {
        return failure.status;
    } catch (const std::bad_alloc &) {
        return SPRI_FAIL(error, SPR_ERROR_MEMORY, "out of host memory");
    }
}

inline spr_context *context_of(spr_context *context) {
    return context;
}

inline spr_context *context_of(const spr_matrix *matrix) {
    return matrix->context;
}

// Entry<f>::call is the C table's version of f(device, first, ...): it takes an error last, and
// returns once the work is done. Versions of nvcc differ on whether `Function` has decayed.
template <auto Function, bool Wait = true,
          class Signature = std::remove_pointer_t<decltype(Function)>>
struct Entry;

template <auto Function, bool Wait, class First, class... Rest>
struct Entry<Function, Wait, void(const Device &, First, Rest...)> {
    static spr_status call(First first, Rest... rest, spr_error *error) {
        return guarded(context_of(first), error, [&](const Device &device) {
            Function(device, first, rest...);
            if (Wait)
                device.wait();
        });
    }
};

extern const spri_format_kernels format_kernels;
extern const spri_analyze_kernels analyze_kernels;
extern const spri_reorder_kernels reorder_kernels;
extern const spri_multiply_kernels multiply_kernels;
extern const spri_matmul_kernels matmul_kernels;
extern const spri_solve_kernels solve_kernels;

} // namespace spri
