// The loops of the Krylov methods, for each type. This file also holds the layer's table, so that a
// static link keeps them.
#include "cuda/core/loop.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/core/entry.cuh"
#include "cuda/solve/arithmetic.cuh"
#include "cuda/solve/solve.cuh"
#include "solve/iterative/iteration.h"

namespace spri {

namespace f32 {
using element = float;
using scalar = double;
SPRI_ARITHMETIC
#define TYPE_NAME "_f32"
#include "solve/iterative/methods.inc"
#undef TYPE_NAME
} // namespace f32

namespace f64 {
using element = double;
using scalar = double;
SPRI_ARITHMETIC
#define TYPE_NAME "_f64"
#include "solve/iterative/methods.inc"
#undef TYPE_NAME
} // namespace f64

namespace cf32 {
using element = ComplexFloat;
using scalar = ComplexDouble;
SPRI_ARITHMETIC
#define TYPE_NAME "_cf32"
#include "solve/iterative/methods.inc"
#undef TYPE_NAME
} // namespace cf32

namespace cf64 {
using element = ComplexDouble;
using scalar = ComplexDouble;
SPRI_ARITHMETIC
#define TYPE_NAME "_cf64"
#include "solve/iterative/methods.inc"
#undef TYPE_NAME
} // namespace cf64

static void scan(const Device &device, spr_context *, spri_indices numbers, int64_t count) {
    lengths_to_offsets(device, numbers, count);
}

const spri_solve_kernels solve_kernels = {Entry<scan, false>::call,
                                          Entry<find_fsai_rows, false>::call,
                                          Entry<solve_tridiagonal, false>::call};

} // namespace spri
