/* What the comments at the top of a table declare about it. */
#ifndef SPRI_IO_DECLARATIONS_H
#define SPRI_IO_DECLARATIONS_H

#include "io/reader.h"

typedef enum spri_origin {
    SPRI_UNKNOWN_ORIGIN,
    SPRI_OWN_WRITER,    /* "# shape: ROWS COLS", which outranks the others */
    SPRI_OWN_DENSE,     /* "# dense: ROWS COLS" */
    SPRI_KONECT,        /* "% sym|asym|bip WEIGHTS", then "% EDGES ROWS COLS"; ids count from 1 */
    SPRI_OCTAVE_SPARSE, /* "# type: sparse matrix", "# nnz:", "# rows:" and "# columns:"; likewise
                         */
    SPRI_OCTAVE_DENSE
} spri_origin;

typedef struct spri_declarations {
    spri_origin origin;
    int64_t rows; /* these three are -1 unless declared */
    int64_t cols;
    int64_t entries;
    bool integer_weights;
    bool is_symmetric;
    bool is_bipartite;
    bool says_undirected; /* in words, which leaves open how each edge is listed */
} spri_declarations;
#define SPRI_NO_DECLARATIONS ((spri_declarations){.rows = -1, .cols = -1, .entries = -1})

/* Takes in a line that holds no data: records what it declares, or else keeps it as a comment. */
spr_status spri_take_comment(spri_reader *reader, spri_text line, spri_declarations *declared);

/* Whether a comment, given without its mark, calls the graph undirected. */
bool spri_says_undirected(spri_text comment);

/* The format that the first comments of a text show, or SPR_FORMAT_AUTO. */
spr_format spri_declared_format(spri_text head);

#endif
