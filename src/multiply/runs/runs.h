/* The CPU's format for stencils and small blocks, with an x of one column. docs/cpu-formats.md
 * explains it with a picture.
 *
 * A *run* is some consecutive rows that one list of columns describes: each has the columns of the
 * row before, either moved on by one or as they are. Any other row is a run of its own. A run goes
 * in *tiles* of rows, which vector instructions sum together. Each row is summed in its own order.
 *
 *   encode.c   finds the runs, and stores them
 *   product.c  multiplies */
#ifndef SPRI_MULTIPLY_RUNS_RUNS_H
#define SPRI_MULTIPLY_RUNS_RUNS_H

#include "multiply/format.h"

enum { SPRI_TILE_ROWS = 8, SPRI_BLOCK_ROWS = 4 };

typedef struct spri_run {
    int32_t length; /* of each row */
    uint16_t rows;  /* at least a tile if the columns move, and else at most a block */
    bool is_even;   /* all its rows have the same values, which are stored once */
} spri_run;

/* Where the runs of some rows start in the arrays. The next stretch says where they end. */
typedef struct spri_stretch {
    int64_t row;
    int64_t run;
    int64_t col;
    int64_t value;
} spri_stretch;

static inline spri_stretch spri_skip_run(spri_stretch at, spri_run run) {
    return (spri_stretch){at.row + run.rows, at.run + 1, at.col + run.length,
                          at.value + (int64_t)run.length * (run.is_even ? 1 : run.rows)};
}

typedef struct spri_runs {
    spri_multiplier base;
    spr_type type;
    int vector_bytes; /* 16, or more with AVX2; tests may narrow it */
    int64_t entries;
    int64_t count;
    spri_stretch *stretches; /* and one for the ends */
    spri_run *runs;
    int32_t *cols;
    /* For each tile and each of its steps, those of its rows. A short tile reads the values before
     * its own too, so the first has a tile of zeros before it. */
    void *values;
    spri_scratch memory;
} spri_runs;

/* Needs the type. With `sources`, `csr` has positions for values: those then go there in the order
 * of the values, which are all left to be filled. Release the memory even if this fails. */
spr_status spri_encode_runs(spri_runs *self, const spr_matrix *csr, void *sources,
                            spr_error *error);

#endif
