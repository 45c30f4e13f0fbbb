#include "io/names.h"

#include "io/metadata.h"
#include "io/text/number.h"

#include <stdlib.h>

spr_status spri_bytes_reserve(spr_context *context, spri_bytes *bytes, int64_t more,
                              spr_error *error) {
    if (bytes->buffer.data && bytes->length + more <= bytes->capacity)
        return SPR_OK;
    const int64_t capacity = spri_max(2 * bytes->capacity, bytes->length + more);
    spri_buffer larger;
    SPRI_TRY(spri_buffer_create(context, capacity, 1, &larger, error));
    if (bytes->buffer.data)
        memcpy(larger.data, bytes->buffer.data, (size_t)bytes->length);
    spri_buffer_release(&bytes->buffer);
    bytes->buffer = larger;
    bytes->capacity = capacity;
    return SPR_OK;
}

spr_status spri_names_finish(spr_status status, spr_names **names) {
    if (status != SPR_OK) {
        spr_names_free(*names);
        *names = NULL;
    }
    return status;
}

spr_status spri_names_begin(spr_context *context, spr_names **names, spr_error *error) {
    *names = spri_new(sizeof **names, error);
    if (!*names)
        return SPR_ERROR_MEMORY;
    (*names)->context = spri_host_of(spri_context_or_default(context));
    return spri_names_finish(spri_bytes_reserve((*names)->context, &(*names)->text, 0, error),
                             names);
}

spr_status spri_names_append(spr_names *names, spri_text name, spr_error *error) {
    const size_t length = spri_text_length(name);
    SPRI_TRY(spri_bytes_reserve(names->context, &names->text, (int64_t)length + 1, error));
    SPRI_TRY(spri_bytes_reserve(names->context, &names->starts, sizeof(int64_t), error));
    ((int64_t *)names->starts.buffer.data)[names->count++] = names->text.length;
    names->starts.length += (int64_t)sizeof(int64_t);
    *(char *)mempcpy((char *)names->text.buffer.data + names->text.length, name.at, length) = 0;
    names->text.length += (int64_t)length + 1;
    names->longest = length > names->longest ? length : names->longest;
    return SPR_OK;
}

spr_status spri_names_append_id(spr_names *names, int64_t id, spr_error *error) {
    char digits[SPRI_NUMBER_CHARS];
    return spri_names_append(names, (spri_text){digits, spri_format_integer(digits, id)}, error);
}

spr_status spri_names_gather(const spr_names *names, const int64_t *rows, spr_names **result,
                             spr_error *error) {
    SPRI_TRY(spri_names_begin(names->context, result, error));
    spr_status status =
        spri_bytes_reserve(names->context, &(*result)->text, names->text.length, error);
    for (int64_t i = 0; i < names->count && status == SPR_OK; i++)
        status = spri_names_append(*result, spri_name_at(names, rows[i]), error);
    return spri_names_finish(status, result);
}

spr_status spr_names_create(spr_context *context, const char *const *strings, int64_t count,
                            spr_names **names, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(names, error);
    if (count < 0 || (count > 0 && !strings))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the count is negative, or the strings NULL");
    for (int64_t i = 0; i < count; i++)
        if (!strings[i] || !*strings[i] || strpbrk(strings[i], "\r\n") ||
            strlen(strings[i]) > SPRI_MAX_NAME)
            return SPRI_FAIL(error, SPR_ERROR_DATA,
                             "name %" PRId64 " is empty, has a line break or passes %d bytes", i,
                             SPRI_MAX_NAME);
    SPRI_TRY(spri_names_begin(context, names, error));
    spr_status status = SPR_OK;
    for (int64_t i = 0; i < count && status == SPR_OK; i++)
        status = spri_names_append(*names, (spri_text){strings[i], strchr(strings[i], 0)}, error);
    return spri_names_finish(status, names);
}

spr_status spr_names_from_metadata(const spr_metadata *metadata, spr_names **names,
                                   spr_error *error) {
    SPRI_REQUIRE_OUTPUT(names, error);
    SPRI_REQUIRE(metadata, error);
    if (metadata->names) {
        *names = spri_new(sizeof **names, error);
        if (!*names)
            return SPR_ERROR_MEMORY;
        **names = *metadata->names;
        spri_buffer_share((*names)->text.buffer);
        spri_buffer_share((*names)->starts.buffer);
        return SPR_OK;
    }
    if (!metadata->ids)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "only a read with " SPRI_OPTION("compact") " leaves names");
    const spr_array_view ids = spr_array_get_view(metadata->ids);
    SPRI_TRY(spri_names_begin(spr_array_context(metadata->ids), names, error));
    spr_status status = SPR_OK;
    for (int64_t i = 0; i < ids.rows * ids.cols && status == SPR_OK; i++)
        status = spri_names_append_id(*names, ((const int64_t *)ids.data)[i], error);
    return spri_names_finish(status, names);
}

void spr_names_free(spr_names *names) {
    if (!names)
        return;
    spri_buffer_release(&names->text.buffer);
    spri_buffer_release(&names->starts.buffer);
    free(names);
}

int64_t spr_names_count(const spr_names *names) {
    return names ? names->count : 0;
}

const char *spr_names_get(const spr_names *names, int64_t row) {
    return row >= 0 && row < spr_names_count(names) ? spri_name_at(names, row).at : NULL;
}

spr_status spr_names_permute(const spr_names *names, const spr_ordering *ordering, spr_side side,
                             spr_names **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(names, error);
    spr_array *rows;
    SPRI_TRY(spr_array_create(names->context, spr_vector_view(SPR_I64, names->count, NULL), &rows,
                              error));
    for (int64_t i = 0; i < names->count; i++)
        ((int64_t *)spr_array_data(rows))[i] = i;
    spr_array *moved;
    spr_status status = spr_array_permute(rows, ordering, side, &moved, error);
    if (status == SPR_OK)
        status = spri_names_gather(names, spr_array_get_view(moved).data, result, error);
    spr_array_free(moved);
    spr_array_free(rows);
    return status;
}
