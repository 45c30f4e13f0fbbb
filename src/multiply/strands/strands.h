/* The CPU's format for an x of a few columns. docs/cpu-formats.md explains it with a picture.
 *
 * A *patch* is a stretch of the matrix. If its columns lie within 2^16 of each other, an entry
 * names its own in 16 bits. So does one of a reordered matrix, whose patches each copy a list of
 * the caller's x. A patch's rows, or the chunks of a long one, are its *strands*. They are sorted
 * by length and taken eight at a time. Each is summed in its own order, so the bits depend neither
 * on the patches nor on the instructions.
 *
 *   encode.c   cuts a CSR into patches, and fills them
 *   product.c  multiplies */
#ifndef SPRI_MULTIPLY_STRANDS_STRANDS_H
#define SPRI_MULTIPLY_STRANDS_STRANDS_H

#include "multiply/format.h"

enum {
    SPRI_LANES = 8,
    /* A longer chunk would leave more entries outside the steps that all lanes take together. */
    SPRI_STRAND_ENTRIES = 512
};

typedef enum spri_value_coding {
    SPRI_ONES,
    SPRI_BYTE_INDICES,
    SPRI_SHORT_INDICES,
    SPRI_SINGLES,
    SPRI_DOUBLES,
    SPRI_VALUE_CODINGS
} spri_value_coding;

SPRI_INLINE size_t spri_coded_bytes(spri_value_coding coding) {
    return ((size_t)1 << coding) / 2;
}

typedef struct spri_patch {
    int64_t row;   /* in which it starts */
    int64_t entry; /* its first, in the CSR */
    /* Where its own start in the arrays. The next patch says where they end. */
    int64_t strand;
    int64_t chunk;
    int64_t listed;
    int64_t code_byte;
    int64_t value_byte; /* any dictionary comes first */
    int32_t first_col;  /* of its range */
    int32_t distinct;   /* values in its dictionary */
    spri_value_coding coding;
    bool keeps_columns;
} spri_patch;

typedef struct spri_strands {
    spri_multiplier base;
    spr_type type; /* of x, and of the dictionaries */
    spr_type storage;
    int vector_bytes; /* 16; 32 with AVX2; 64 to gather x with AVX-512. Tests may set it. */
    bool maps_x;      /* so every patch copies its own */
    int64_t cols;
    int64_t entries;
    int64_t count;
    spri_patch *patches; /* and one for the ends */
    int32_t *targets;    /* of each strand: its row, or the complement of its chunk */
    uint16_t *lengths;
    int32_t *chunk_rows;
    int32_t *lists;
    /* For each eight strands, the steps that all take, and then the rest of each. */
    char *codes;
    spri_buffer values;
    int64_t most_columns; /* that a patch copies */
    int most_threads;
    spri_scratch memory;
} spri_strands;

/* Needs the types, `maps_x` and the memory's context. */
spr_status spri_encode_strands(spri_strands *self, const spr_matrix *csr, spr_error *error);

/* As a multiplier's `open`. */
spr_status spri_open_strands(spri_strands *self, const spr_matrix *positions,
                             spri_value_slots *slots, spr_error *error);

/* The steps that all of a patch's strands from `first` take together. */
SPRI_INLINE int spri_common_steps(const uint16_t *lengths, int64_t first, int64_t end) {
    return first + SPRI_LANES <= end ? lengths[first + SPRI_LANES - 1] : 0;
}

#endif
