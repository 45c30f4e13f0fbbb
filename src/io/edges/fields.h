/* Which of a row's fields make an edge, and what a header says about them. */
#ifndef SPRI_IO_EDGES_FIELDS_H
#define SPRI_IO_EDGES_FIELDS_H

#include "io/text/cells.h"

enum { SPRI_SOURCE, SPRI_TARGET, SPRI_WEIGHT, SPRI_ROLES };

typedef struct spri_edge_fields {
    char separator;
    int of[SPRI_ROLES];  /* counted from 1; 0 if there is none */
    bool ignores_others; /* the fields were chosen, so the rest may hold anything */
} spri_edge_fields;

spr_status spri_check_field_options(const spr_read_options *options, spr_error *error);

/* The fields that the options choose, else those that a header names, else the row's first. The
 * header may be empty. */
spri_edge_fields spri_choose_fields(const spr_read_options *options, spri_text header,
                                    spri_text row, char separator);

/* A row's cell for each role, empty if missing. Returns how many fields hold something else. */
int spri_split_edge(spri_text line, const spri_edge_fields *fields, spri_text cells[SPRI_ROLES]);

/* Whether a row calls two of its fields what headers call the ends of an edge. */
bool spri_is_edge_header(spri_text row, char separator);

bool spri_may_name_weights(spri_text cell);

/* Whether a header's cell names what no weight is, such as a timestamp. */
bool spri_names_no_weight(spri_text cell);

/* False unless the cell is an integer, however written. */
bool spri_parse_id(spri_text cell, char separator, int64_t *id);

#endif
