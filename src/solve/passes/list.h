/* Every pass but those of the Krylov methods. */
#ifndef SPRI_SOLVE_PASSES_LIST_H
#define SPRI_SOLVE_PASSES_LIST_H

#include "solve/passes/diagonals.h"
#include "solve/passes/fsai_pattern.h"
#include "solve/passes/islands.h"
#include "solve/passes/residual.h"
#include "solve/passes/scaling.h"
#include "solve/passes/survey.h"

/* X(name, whether it has totals) */
#define SPRI_PASSES(X)                                                                             \
    X(survey, true)                                                                                \
    X(compare, true)                                                                               \
    X(begin_islands, false)                                                                        \
    X(join_islands, true)                                                                          \
    X(anchor_islands, false)                                                                       \
    X(judge_islands, true)                                                                         \
    X(shift_by_diagonal, false)                                                                    \
    X(shift_rows, false)                                                                           \
    X(find_column_peaks, false)                                                                    \
    X(shift_columns, false)                                                                        \
    X(average_shifts, false)                                                                       \
    X(measure_shifts, true)                                                                        \
    X(scale, true)                                                                                 \
    X(measure, true)                                                                               \
    X(transfer, false)                                                                             \
    X(correct, true)                                                                               \
    X(residual, true)                                                                              \
    X(probe, false)                                                                                \
    X(invert_diagonal, false)                                                                      \
    X(multiply_diagonal, false)                                                                    \
    X(take_bands, false)                                                                           \
    X(fsai_pattern, true)

#define SPRI_PASS_KIND(name, has_totals) spri_##name##_kind,
enum { SPRI_PASSES(SPRI_PASS_KIND) };

#endif
