/* Kernels on plain arrays. */
#include "core/threads.h"
#include "formats/host/host.h"

spr_status spri_host_shift(spr_context *context, spri_indices to, spri_indices from, int64_t count,
                           int64_t amount, spr_error *error) {
    (void)error;
    SPRI_PARALLEL_FOR(spri_threads_for(context, count))
    for (int64_t i = 0; i < count; i++)
        spri_set(to, i,
                 (int64_t)((uint64_t)(from.data ? spri_get(from, i) : i) + (uint64_t)amount));
    return SPR_OK;
}

spr_status spri_host_cast(spr_context *context, spr_type to_type, void *to, spr_type from_type,
                          const void *from, int64_t count, bool conjugate, int64_t *failed,
                          spr_error *error) {
    (void)error;
    int64_t first = INT64_MAX;
    SPRI_PARALLEL_FOR(spri_threads_for(context, count), reduction(min : first))
    for (int64_t i = 0; i < count; i++)
        if (!spri_cast_value(to_type, to, from_type, from, conjugate, i))
            first = spri_min(first, i);
    *failed = first == INT64_MAX ? -1 : first;
    return SPR_OK;
}

SPRI_INLINE void gather_rows(spri_dense to, spri_dense from, spri_indices map, spri_range rows,
                             size_t size) {
    for (int64_t row = rows.begin; row < rows.end; row++) {
        const int64_t source = map.data ? spri_get(map, row) : row;
        for (int64_t col = 0; col < to.cols; col++)
            spri_move_value(to.data, row * to.row_stride + col * to.col_stride, from.data,
                            source * from.row_stride + col * from.col_stride, size);
    }
}

typedef struct gathering {
    spri_dense to, from;
    spri_indices map;
    size_t value_size;
    int parts;
} gathering;

static bool is_packed_by_row(spri_dense array) {
    return array.col_stride == 1 && array.row_stride == array.cols;
}

static void gather_part(void *user, int part) {
    const gathering job = *(const gathering *)user;
    const spri_range rows = spri_share(job.to.rows, part, job.parts);
    const size_t size = job.value_size, row_bytes = (size_t)job.to.cols * size;
    if (!job.map.data && is_packed_by_row(job.to) && is_packed_by_row(job.from) &&
        rows.begin < rows.end)
        memcpy((char *)job.to.data + (size_t)rows.begin * row_bytes,
               (const char *)job.from.data + (size_t)rows.begin * row_bytes,
               (size_t)(rows.end - rows.begin) * row_bytes);
    else if (job.value_size == sizeof(uint16_t))
        gather_rows(job.to, job.from, job.map, rows, sizeof(uint16_t));
    else
        SPRI_FOR_VALUE_SIZE(job.value_size, gather_rows, job.to, job.from, job.map, rows);
}

spr_status spri_host_gather(spr_context *context, spri_dense to, spri_dense from, spri_indices map,
                            size_t value_size, spr_error *error) {
    (void)error;
    gathering job = {to, from, map, value_size, spri_threads_for(context, to.rows * to.cols)};
    if (to.cols > 0)
        spri_run_parts(context, job.parts, gather_part, &job);
    return SPR_OK;
}

spr_status spri_host_invert(spr_context *context, spri_indices map, int64_t count,
                            spri_indices inverse, int64_t *failed, spr_error *error) {
    (void)context, (void)error;
    memset(inverse.data, 0xff, (size_t)count * spri_index_size(inverse.wide));
    *failed = -1;
    for (int64_t i = 0; i < count && *failed < 0; i++) {
        const int64_t target = spri_get(map, i);
        if (target < 0 || target >= count || spri_get(inverse, target) >= 0)
            *failed = i;
        else
            spri_set(inverse, target, i);
    }
    return SPR_OK;
}
