/** @file
 * The names of a graph's vertices, which follow them through an ordering and back into files. */
#ifndef SPREORDER_NAMES_H
#define SPREORDER_NAMES_H

#include "spreorder/io.h"
#include "spreorder/ordering.h"

SPR_BEGIN_C

/** Copies `count` `strings` into a new list `names`, in the host memory of `context`.
 * @retval SPR_ERROR_DATA A string is empty, too long, or holds a line break. */
SPR_API spr_status spr_names_create(spr_context *context, const char *const *strings, int64_t count,
                                    spr_names **names, spr_error *error);

/** Makes a new list `names` of what the file of `metadata` called each row. Integer ids come as
 * their digits.
 * @retval SPR_ERROR_ARGUMENT The file was not read with `compact`. */
SPR_API spr_status spr_names_from_metadata(const spr_metadata *metadata, spr_names **names,
                                           spr_error *error);

/** Gives up your handle to `names`. */
SPR_API void spr_names_free(spr_names *names);

/** The number of strings in `names`. */
SPR_API int64_t spr_names_count(const spr_names *names);

/** The name of `row`, which lasts as long as `names`. It is NULL if there is no such row. */
SPR_API const char *spr_names_get(const spr_names *names, int64_t row);

/** Makes a new list `result`, with each of `names` at its new position under `ordering`. `side` is
 * as for spr_array_permute.
 * @retval SPR_ERROR_MISMATCH The ordering has another length. */
SPR_API spr_status spr_names_permute(const spr_names *names, const spr_ordering *ordering,
                                     spr_side side, spr_names **result, spr_error *error);

/** Reads an id map from `source` into a new list `names`, in the host memory of `context`. It has
 * a name on each line, between double quotes where it needs them. Integer ids are read from a
 * file of any array format as well.
 * @return The errors of spr_matrix_read. */
SPR_API spr_status spr_names_read(spr_context *context, spr_source source, spr_names **names,
                                  spr_error *error);

/** Writes `names` to `sink`, as the id map that spr_names_read takes. Integer ids can go to any
 * format of array.
 * @retval SPR_ERROR_IO The system cannot write. */
SPR_API spr_status spr_names_write(const spr_names *names, spr_sink sink, spr_error *error);

SPR_END_C
#endif
