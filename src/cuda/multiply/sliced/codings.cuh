// The list of the codings of columns, and the choice among them.
#pragma once

#include "cuda/multiply/sliced/codings/columns.cuh"
#include "cuda/multiply/sliced/codings/diagonals.cuh"
#include "cuda/multiply/sliced/codings/full_diagonals.cuh"
#include "cuda/multiply/sliced/codings/runs.cuh"
#include "cuda/multiply/sliced/codings/steps.cuh"
#include "cuda/multiply/sliced/codings/windows.cuh"

namespace spri {

template <class... Listed>
struct CodingList {
#pragma nv_exec_check_disable
    template <class Visit>
    __host__ __device__ static void for_each(Visit visit) {
        (visit(Listed{}), ...);
    }

    // Returns visit(C{}) for the C whose coding that is.
    template <class Visit>
    __device__ static auto with(Coding coding, Visit visit) {
        return among<Listed...>(coding, visit);
    }

private:
    template <class First, class... Rest, class Visit>
    __device__ static auto among(Coding coding, Visit visit) {
        if constexpr (sizeof...(Rest) > 0)
            if (coding != First::coding)
                return among<Rest...>(coding, visit);
        return visit(First{});
    }
};

// The compact ones come first, so that the others can give up early. All but full diagonals allow
// the lanes different lengths.
template <class... Before>
using CodingsAfter =
    CodingList<Before..., Diagonals, RunsOf4, RunsOf3, RunsOf2, Windows, Steps, Columns>;
using Codings = CodingsAfter<FullDiagonals>;
using RaggedCodings = CodingsAfter<>;

struct Choice {
    TileHeader header; // but for where its codes and values start
    int code_bytes;
};

// The coding that takes the fewest bytes.
__device__ inline Choice choose_coding(const CsrTile &tile) {
    Choice best{{}, INT32_MAX};
    Codings::for_each([&](auto coding) {
        if (const Fit fit = coding.fit(tile, best.code_bytes); fit.bytes < best.code_bytes)
            best = {{0, 0, tile.lowest_col, static_cast<uint16_t>(fit.steps), coding.coding,
                     static_cast<uint8_t>(fit.windows)},
                    fit.bytes};
    });
    return best;
}

} // namespace spri
