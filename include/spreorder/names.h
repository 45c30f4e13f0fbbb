/* The names of a graph's vertices, which follow them through an ordering and back into files. */
#ifndef SPREORDER_NAMES_H
#define SPREORDER_NAMES_H

#include "spreorder/io.h"
#include "spreorder/ordering.h"

SPR_BEGIN_C

/* A spr_names is a list of strings on the host, one a row. It is immutable, so threads may share
 * one. Give it to a writer as `row_names` or `column_names`. */

/* Copies `count` strings. None may be empty or hold a line break. */
SPR_API spr_status spr_names_create(spr_context *context, const char *const *strings, int64_t count,
                                    spr_names **names, spr_error *error);

/* What the file called each row, after a read with `compact`. Integer ids come as their digits. */
SPR_API spr_status spr_names_from_metadata(const spr_metadata *metadata, spr_names **names,
                                           spr_error *error);

SPR_API void spr_names_free(spr_names *names);

SPR_API int64_t spr_names_count(const spr_names *names);

/* The string lasts as long as the list. NULL if there is no such row. */
SPR_API const char *spr_names_get(const spr_names *names, int64_t row);

/* Moves each name to its new position. `side` is as for spr_array_permute. */
SPR_API spr_status spr_names_permute(const spr_names *names, const spr_ordering *ordering,
                                     spr_side side, spr_names **result, spr_error *error);

/* An id map: a name a line, between double quotes where it needs them. Integer ids are read from
 * a file of any array format as well. */
SPR_API spr_status spr_names_read(spr_context *context, spr_source source, spr_names **names,
                                  spr_error *error);
SPR_API spr_status spr_names_write(const spr_names *names, spr_sink sink, spr_error *error);

SPR_END_C
#endif
