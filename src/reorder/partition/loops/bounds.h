/* Weighing each row by its *share* of what a part may hold. */
#ifndef SPRI_REORDER_PARTITION_LOOPS_BOUNDS_H
#define SPRI_REORDER_PARTITION_LOOPS_BOUNDS_H

#include "core/loop.h"

#include <math.h>

#define SPRI_FULL_SHARE 0x1p22 /* so that 2^31 of them sum exactly */

/* A row's weights, and a part's sums of them. */
enum { SPRI_ITS_ROWS, SPRI_ITS_ENTRIES, SPRI_ITS_SHARE, SPRI_HOLDINGS };

typedef struct spri_bounding {
    spri_indices offsets;
    double most_rows; /* these three may be infinite */
    double most_entries;
    double most_columns;
    double caution; /* a factor on the shares, as the next parts will be others */
    const int32_t *part_of;
    int64_t *shares;
    int64_t *of_rows; /* a row of holdings each */
    int64_t *of_parts;
    int64_t *columns; /* of each part */
} spri_bounding;

/* Gives the sum of the shares, and the first row that is too long for any part. */
SPRI_REDUCE(start_shares, spri_bounding, row, 1, 1) {
    const int64_t length = spri_get(in->offsets, row + 1) - spri_get(in->offsets, row);
    int64_t *own = in->of_rows + row * SPRI_HOLDINGS;
    const double share = fmax(1 / in->most_rows, (double)length / in->most_entries);
    own[SPRI_ITS_ROWS] = 1;
    own[SPRI_ITS_ENTRIES] = length;
    own[SPRI_ITS_SHARE] = in->shares[row] = spri_max((int64_t)(share * SPRI_FULL_SHARE), 1);
    totals->sums[0] += (double)in->shares[row];
    spri_flag(totals, 0, (double)length > fmin(in->most_entries, in->most_columns), row);
}

/* Scales a part's shares up to what it really holds. Gives their sum, and the fullest part. */
SPRI_REDUCE(raise_shares, spri_bounding, row, 1, 1) {
    const int64_t part = in->part_of[row], *held = in->of_parts + part * SPRI_HOLDINGS;
    const double fullness = fmax(fmax((double)held[SPRI_ITS_ROWS] / in->most_rows,
                                      (double)held[SPRI_ITS_ENTRIES] / in->most_entries),
                                 (double)in->columns[part] / in->most_columns);
    const double factor =
        fmax(fullness * SPRI_FULL_SHARE / (double)held[SPRI_ITS_SHARE], 1.0) * in->caution;
    in->of_rows[row * SPRI_HOLDINGS + SPRI_ITS_SHARE] = in->shares[row] =
        (int64_t)fmin(ceil((double)in->shares[row] * factor), SPRI_FULL_SHARE);
    totals->sums[0] += (double)in->shares[row];
    spri_raise(totals, 0, fullness);
}

#endif
