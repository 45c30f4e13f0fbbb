/* How far a square matrix is from its transpose. */
#include "analyze/host/host.h"
#include "core/threads.h"

enum { BATCH = 64 };

typedef struct tally {
    int64_t diagonal;
    int64_t mirrored;
    int64_t equal;
    int64_t conjugate;
} tally;

/* Entries below the diagonal that wait for their mirrors. Each search misses the cache three times
 * in a row, so a batch takes each of those steps together. */
typedef struct batch {
    int count;
    int64_t rows[BATCH];
    int64_t entries[BATCH];
} batch;

static void compare(const spr_matrix *a, int64_t k, int64_t mirror, tally *found) {
    const spr_complex value = spri_load_value(a->type, spri_values(a), k);
    const spr_complex other = spri_load_value(a->type, spri_values(a), mirror);
    const int64_t *integers = spri_values(a);
    const bool real_parts_agree =
        a->type == SPR_I64 ? integers[k] == integers[mirror] : value.real == other.real;
    const int64_t entries = k == mirror ? 1 : 2;
    found->equal += k != mirror && real_parts_agree && value.imag == other.imag ? entries : 0;
    found->conjugate += real_parts_agree && value.imag == -other.imag ? entries : 0;
}

static void settle(const spr_matrix *a, batch *waiting, tally *found) {
    const spri_indices offsets = spri_offsets(a);
    const spri_indices cols = spri_col_indices(a);
    const size_t value_size = spr_type_size(a->type);
    spri_range ranges[BATCH];
    for (int i = 0; i < waiting->count; i++) {
        const int64_t col = spri_get(cols, waiting->entries[i]);
        ranges[i] = (spri_range){spri_get(offsets, col), spri_get(offsets, col + 1)};
        __builtin_prefetch(spri_indices_from(cols, (ranges[i].begin + ranges[i].end) / 2).data);
        __builtin_prefetch(spri_indices_from(cols, ranges[i].end).data);
    }
    for (int i = 0; i < waiting->count; i++) {
        ranges[i].begin = spri_lower_bound(cols, ranges[i].begin, ranges[i].end, waiting->rows[i]);
        if (value_size > 0)
            __builtin_prefetch((const char *)spri_values(a) + (size_t)ranges[i].begin * value_size);
    }
    for (int i = 0; i < waiting->count; i++) {
        if (ranges[i].begin == ranges[i].end || spri_get(cols, ranges[i].begin) != waiting->rows[i])
            continue;
        found->mirrored += 2;
        compare(a, waiting->entries[i], ranges[i].begin, found);
    }
    waiting->count = 0;
}

static tally tally_rows(const spr_matrix *a, spri_range rows) {
    const spri_indices offsets = spri_offsets(a);
    tally found = {0};
    batch waiting = {0};
    for (int64_t row = rows.begin; row < rows.end; row++) {
        for (int64_t k = spri_get(offsets, row); k < spri_get(offsets, row + 1); k++) {
            const int64_t col = spri_get(spri_col_indices(a), k);
            if (col == row) {
                found.diagonal++;
                compare(a, k, k, &found);
            }
            if (col >= row)
                break;
            waiting.rows[waiting.count] = row;
            waiting.entries[waiting.count++] = k;
            if (waiting.count == BATCH)
                settle(a, &waiting, &found);
        }
    }
    settle(a, &waiting, &found);
    return found;
}

static double share(int64_t part, int64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 1;
}

void spri_measure_symmetry(const spr_matrix *csr, spr_features *features) {
    const int threads = spri_threads_for(csr->context, csr->nnz);
    const int parts = 16 * threads; /* later rows hold more of the lower triangle */
    int64_t diagonal = 0, mirrored = 0, equal = 0, conjugate = 0;
    SPRI_PARALLEL_FOR(threads, schedule(dynamic) reduction(+ : diagonal, mirrored, equal, conjugate))
    for (int part = 0; part < parts; part++) {
        const tally found =
            tally_rows(csr, spri_balanced_rows(spri_offsets(csr), csr->rows, part, parts));
        diagonal += found.diagonal;
        mirrored += found.mirrored;
        equal += found.equal;
        conjugate += found.conjugate;
    }
    features->pattern_symmetry = share(mirrored, csr->nnz - diagonal);
    features->value_symmetry = share(equal, csr->nnz - diagonal);
    features->hermitian_symmetry = share(conjugate, csr->nnz);
}
