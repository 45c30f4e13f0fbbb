/* Working out how a dense array is laid out as text, from its first rows. */
#ifndef SPRI_IO_TABLE_LAYOUT_H
#define SPRI_IO_TABLE_LAYOUT_H

#include "io/declarations.h"
#include "io/text/cells.h"

typedef struct spri_table_layout {
    spri_dialect dialect;
    spr_type type;
    bool single;
    bool has_row_names;
    bool began_with_integers; /* and no type was asked for */
    int64_t cols;             /* without those */
    spri_declarations declared;
} spri_table_layout;

/* Takes the comments and the header, and leaves the input at the first row of numbers. */
spr_status spri_find_table_layout(spri_reader *reader, spri_table_layout *layout);

/* A line of "" alone is how CSV tells a missing value from a blank line. */
static inline bool spri_is_empty_value(spri_text line) {
    return spri_text_starts(line, "\"\"", 2) &&
           spri_text_length(line) == 2U + (line.end[-1] == '\r');
}

#endif
