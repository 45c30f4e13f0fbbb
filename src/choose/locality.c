#include "choose/locality.h"

#include "formats/kernels.h"

/* A window is about what a block of threads multiplies, and a tile what a warp does. */
enum { WINDOWS = 64, WINDOW_ENTRIES = 4096, TILE_ENTRIES = 512, REMEMBERED_COLUMNS = 1 << 16 };

typedef struct sample {
    spri_indices cols;
    int64_t count;
} sample;

/* Plays the sample through a direct-mapped cache, which stays warm from window to window as it
 * does from block to block. */
static double share_of_misses(sample taken, spri_cache cache, int64_t *tags) {
    memset(tags, 0xff, (size_t)cache.lines * sizeof *tags);
    int64_t misses = 0;
    for (int64_t k = 0; k < taken.count; k++) {
        const int64_t line = spri_get(taken.cols, k) / cache.columns_in_a_line;
        /* Hashed by page, so that a stride of a power of two does not collide with itself. */
        const uint64_t set =
            ((uint64_t)line + spri_mix((uint64_t)(line / cache.lines))) % (uint64_t)cache.lines;
        misses += tags[set] != line;
        tags[set] = line;
    }
    return (double)misses / (double)taken.count;
}

static double share_of_far(sample taken) {
    int64_t far = 0;
    for (int64_t first = 0; first < taken.count; first += TILE_ENTRIES) {
        const int64_t stop = spri_min(first + TILE_ENTRIES, taken.count);
        int64_t k = first + 1;
        while (k < stop && spri_get(taken.cols, k) - spri_get(taken.cols, k - 1) <= UINT16_MAX)
            k++;
        far += k < stop ? stop - first : 0;
    }
    return (double)far / (double)taken.count;
}

static double share_of_popular(sample taken, int64_t *last_seen) {
    memset(last_seen, 0, REMEMBERED_COLUMNS * sizeof *last_seen);
    int64_t popular = 0;
    for (int64_t k = 0; k < taken.count; k++) {
        const int64_t col = spri_get(taken.cols, k);
        int64_t *last = &last_seen[spri_mix((uint64_t)col) % REMEMBERED_COLUMNS];
        popular +=
            *last / WINDOW_ENTRIES < k / WINDOW_ENTRIES && spri_get(taken.cols, *last) == col;
        *last = k;
    }
    return (double)popular / (double)taken.count;
}

spr_status spri_measure_locality(const spr_matrix *csr, spri_cache cache, spri_locality *locality,
                                 spr_error *error) {
    const int64_t length = spri_min(csr->nnz, WINDOW_ENTRIES);
    const int64_t windows = spri_min(csr->nnz / length, WINDOWS);
    const spri_indices cols = spri_col_indices(csr);
    const size_t size = spri_index_size(cols.wide);
    spr_context *host = spri_host_of(csr->context);
    spri_buffer packed = {0};
    spri_scratch scratch = spri_scratch_on(host, error);
    const sample taken = {spri_scratch_indices(&scratch, windows * length, cols.wide),
                          windows * length};
    int64_t *table =
        spri_scratch_take(&scratch, spri_max(cache.lines, REMEMBERED_COLUMNS), sizeof *table);
    if (scratch.status == SPR_OK)
        scratch.status = spri_buffer_create(csr->context, taken.count, size, &packed, error);
    if (scratch.status == SPR_OK)
        scratch.status =
            spri_gather(csr->context, spri_row_major(packed.data, windows, length),
                        (spri_dense){cols.data, windows, length, csr->nnz / windows, 1},
                        spri_no_map(), size, error);
    if (scratch.status == SPR_OK)
        scratch.status = spri_copy(host, taken.cols.data, csr->context, packed.data,
                                   (size_t)taken.count * size, error);
    if (scratch.status == SPR_OK) {
        locality->misses = share_of_misses(taken, cache, table);
        locality->far = share_of_far(taken);
        locality->popular = share_of_popular(taken, table);
    }
    spri_buffer_release(&packed);
    return spri_scratch_release(&scratch);
}
