/* Each thread goes twice through the patches that it will multiply: to measure them, and to fill
 * them. So it is the first to touch their memory. */
#include "core/threads.h"
#include "formats/host/host.h"
#include "multiply/strands/strands.h"

/* A patch's entries and rows, which also bounds its columns. Smaller ones copy more x, but each
 * of several threads needs a few, so that the quicker can help the slower. */
enum { MOST_WORK = (1 << 16) - SPRI_STRAND_ENTRIES, LEAST_WORK = 1 << 12, FEWEST_EACH = 4 };

/* A dictionary stays in L1, and must hold each value so many times. Its second load pays only for
 * values that would not stay in the last cache. */
enum { MOST_DISTINCT = 2048, FEWEST_USES = 4, CACHED_BYTES = 32 << 20 };

/* Sorting a whole patch would hide from the processor that neighbouring rows read neighbouring x.
 * A window has a multiple of these strands, and the entries of so many times its longest, which
 * leaves under a tenth of them outside the common steps. */
enum { WINDOW_STRANDS = 16 * SPRI_LANES, WINDOW_LENGTHS = 10 * SPRI_LANES };

/* Numbers keys in the order that they come. */
typedef struct numbering {
    int bits;
    int32_t count;
    uint32_t *slots; /* a number, plus 1 */
    uint64_t *keys;
} numbering;

static void restart(numbering *self, int64_t most) {
    self->bits = spri_bits_below(2 * most + 2);
    self->count = 0;
    memset(self->slots, 0, sizeof *self->slots << self->bits);
}

SPRI_INLINE uint16_t number_of(numbering *self, uint64_t key) {
    const uint64_t last = (UINT64_C(1) << self->bits) - 1;
    uint64_t at = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - self->bits);
    for (; self->slots[at]; at = (at + 1) & last)
        if (self->keys[self->slots[at] - 1] == key)
            return (uint16_t)(self->slots[at] - 1);
    self->keys[self->count] = key;
    self->slots[at] = (uint32_t)++self->count;
    return (uint16_t)(self->count - 1);
}

typedef struct strand {
    uint16_t first; /* entry, counted from its patch's */
    uint16_t length;
    int32_t target;
} strand;

/* One thread's, for one patch at a time. */
typedef struct room {
    numbering numbers;
    strand *strands;
    uint16_t *order; /* the entry that each place holds */
    uint16_t *codes; /* in the order of the entries */
} room;

typedef struct job {
    spri_strands *self;
    const spr_matrix *csr;
    int threads;
    int64_t most_work;
    char *rooms;
    void (*visit)(const struct job *self, spri_patch *patch, room *own);
    void *sources; /* when it is opened */
} job;

static size_t room_bytes(int64_t work) {
    return ((sizeof(uint32_t) << spri_bits_below(2 * work + 2)) +
            (size_t)work * (sizeof(uint64_t) + sizeof(strand) + 2 * sizeof(uint16_t)) + 63) /
           64 * 64;
}

static void visit_part(void *user, int part) {
    const job *self = user;
    const int64_t work = self->most_work;
    room own = {.numbers.keys = (uint64_t *)(self->rooms + (size_t)part * room_bytes(work))};
    own.strands = (strand *)(own.numbers.keys + work);
    own.order = (uint16_t *)(own.strands + work);
    own.codes = own.order + work;
    own.numbers.slots = (uint32_t *)(own.codes + work);
    const spri_range patches = spri_share(self->self->count, part, self->threads);
    for (int64_t i = patches.begin; i < patches.end; i++)
        self->visit(self, self->self->patches + i, &own);
}

static spr_status visit_patches(job self, spr_error *error) {
    const spr_matrix *csr = self.csr;
    self.threads =
        (int)spri_min(spri_threads_for(csr->context, csr->nnz + csr->rows), self.self->count);
    self.most_work = (csr->nnz + csr->rows) / self.self->count + SPRI_STRAND_ENTRIES + 2;
    spri_scratch scratch = spri_scratch_on(csr->context, error);
    self.rooms = spri_scratch_take(&scratch, self.threads, room_bytes(self.most_work));
    if (self.rooms)
        spri_run_parts(csr->context, self.threads, visit_part, &self);
    return spri_scratch_release(&scratch);
}

/* Lists them in the order of the rows, and returns their count. `*chunk` numbers the chunks, whose
 * `rows` may be NULL. */
static int64_t list_strands(const spr_matrix *csr, const spri_patch *patch, int64_t *chunk,
                            int32_t *rows, strand *strands) {
    int64_t count = 0, k = patch->entry;
    for (int64_t row = patch->row; row < patch[1].row || k < patch[1].entry; row++) {
        const spri_range entries = spri_row_entries(csr, row);
        const bool is_split = entries.end - entries.begin > SPRI_STRAND_ENTRIES;
        const int64_t end = spri_min(entries.end, patch[1].entry);
        do {
            const int64_t length = spri_min(end - k, SPRI_STRAND_ENTRIES);
            if (is_split && rows)
                rows[*chunk] = (int32_t)row;
            strands[count++] = (strand){(uint16_t)(k - patch->entry), (uint16_t)length,
                                        (int32_t)(is_split ? ~(*chunk)++ : row)};
            k += length;
        } while (k < end);
    }
    return count;
}

static int32_t number_columns(const spr_matrix *csr, const spri_patch *patch, room *own) {
    const int32_t *cols = (const int32_t *)spri_col_indices(csr).data + patch->entry;
    const int64_t count = patch[1].entry - patch->entry;
    restart(&own->numbers, count);
    for (int64_t k = 0; k < count; k++)
        own->codes[k] = number_of(&own->numbers, (uint64_t)cols[k]);
    return own->numbers.count;
}

SPRI_INLINE double value_at(const spr_matrix *csr, int64_t k) {
    return csr->type == SPR_F32 ? ((const float *)spri_values(csr))[k]
                                : ((const double *)spri_values(csr))[k];
}

/* The keys are the bits of doubles. False once there are more than `most`. */
static bool number_values(const spr_matrix *csr, const spri_patch *patch, int64_t most, room *own) {
    restart(&own->numbers, most + 1);
    for (int64_t k = patch->entry; k < patch[1].entry && own->numbers.count <= most; k++) {
        const double value = value_at(csr, k);
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        own->codes[k - patch->entry] = number_of(&own->numbers, bits);
    }
    return own->numbers.count <= most;
}

static void choose_coding(const spr_matrix *csr, spri_patch *patch, room *own) {
    const int64_t count = patch[1].entry - patch->entry;
    if (csr->type == SPR_PATTERN || count == 0)
        return;
    if (number_values(csr, patch,
                      csr->nnz * (int64_t)spr_type_size(csr->type) > CACHED_BYTES
                          ? spri_min(MOST_DISTINCT, count / FEWEST_USES)
                          : 1,
                      own)) {
        const bool has_ones = own->numbers.count == 1 && value_at(csr, patch->entry) == 1;
        patch->distinct = has_ones ? 0 : own->numbers.count;
        patch->coding = has_ones                 ? SPRI_ONES
                        : patch->distinct <= 256 ? SPRI_BYTE_INDICES
                                                 : SPRI_SHORT_INDICES;
        return;
    }
    int64_t k = patch->entry;
    while (csr->type == SPR_F64 && k < patch[1].entry &&
           (float)value_at(csr, k) == value_at(csr, k))
        k++;
    patch->coding = csr->type == SPR_F32 || k == patch[1].entry ? SPRI_SINGLES : SPRI_DOUBLES;
}

static void choose_codes(const job *self, spri_patch *patch, room *own) {
    const int32_t *cols = (const int32_t *)spri_col_indices(self->csr).data + patch->entry;
    const int64_t count = patch[1].entry - patch->entry;
    int32_t low = count > 0 ? cols[0] : 0, high = low;
    for (int64_t k = 0; k < count; k++) {
        low = cols[k] < low ? cols[k] : low;
        high = cols[k] > high ? cols[k] : high;
    }
    if (self->self->maps_x)
        patch->listed = number_columns(self->csr, patch, own);
    else if (high - low <= UINT16_MAX)
        patch->first_col = low;
    else
        patch->keeps_columns = true;
    patch->code_byte = patch->keeps_columns ? 4 * count : 4 * spri_ceil_div(count, 2);
}

/* Leaves the patch's counts where its starts will be. */
static void measure(const job *self, spri_patch *patch, room *own) {
    patch->strand = list_strands(self->csr, patch, &patch->chunk, NULL, own->strands);
    choose_codes(self, patch, own);
    choose_coding(self->csr, patch, own);
    const int64_t bytes =
        patch->distinct * (int64_t)spr_type_size(self->self->type) +
        (patch[1].entry - patch->entry) * (int64_t)spri_coded_bytes(patch->coding);
    patch->value_byte = spri_ceil_div(bytes, sizeof(double)) * (int64_t)sizeof(double);
}

/* Sorts some of a patch's strands, from `first` on, from the longest down. Returns where they end.
 */
static int64_t sort_window(const job *self, const spri_patch *patch, int64_t first, room *own) {
    int64_t end = first, entries = 0, longest = 0;
    for (; end < patch[1].strand - patch->strand &&
           (end % WINDOW_STRANDS != 0 || entries <= WINDOW_LENGTHS * longest);
         end++) {
        entries += own->strands[end].length;
        longest = spri_max(longest, own->strands[end].length);
    }
    int64_t next[SPRI_STRAND_ENTRIES + 2];
    memset(next, 0, (size_t)(longest + 2) * sizeof *next);
    next[0] = first;
    for (int64_t i = first; i < end; i++)
        next[longest + 1 - own->strands[i].length]++;
    for (int64_t length = 0; length < longest; length++)
        next[length + 1] += next[length];
    for (const strand *each = own->strands + first; each < own->strands + end; each++) {
        const int64_t at = next[longest - each->length]++;
        own->codes[at] = each->first;
        self->self->lengths[patch->strand + at] = each->length;
        self->self->targets[patch->strand + at] = each->target;
    }
    return end;
}

/* Sorts the strands, and finds the order of the entries. */
static void arrange(const job *self, const spri_patch *patch, room *own) {
    int64_t chunk = patch->chunk;
    const int64_t count =
        list_strands(self->csr, patch, &chunk, self->self->chunk_rows, own->strands);
    for (int64_t first = 0; first < count;)
        first = sort_window(self, patch, first, own);
    const uint16_t *lengths = self->self->lengths + patch->strand, *firsts = own->codes;
    uint16_t *place = own->order;
    for (int64_t first = 0; first < count; first += SPRI_LANES) {
        const int steps = spri_common_steps(lengths, first, count);
        for (int step = 0; step < steps; step++)
            for (int lane = 0; lane < SPRI_LANES; lane++)
                *place++ = (uint16_t)(firsts[first + lane] + step);
        for (int64_t i = first; i < spri_min(first + SPRI_LANES, count); i++)
            for (int step = steps; step < lengths[i]; step++)
                *place++ = (uint16_t)(firsts[i] + step);
    }
}

static void fill_values(const job *self, const spri_patch *patch, room *own) {
    const spr_type type = self->self->type;
    const int64_t count = patch[1].entry - patch->entry;
    char *to = (char *)self->self->values.data + patch->value_byte;
    if (patch->distinct > 0)
        number_values(self->csr, patch, patch->distinct, own);
    for (int32_t i = 0; i < patch->distinct; i++) {
        double value;
        memcpy(&value, own->numbers.keys + i, sizeof value);
        spri_store_part(type == SPR_F32, to, i, value);
    }
    to += (size_t)patch->distinct * spr_type_size(type);
    for (int64_t k = 0; k < count && patch->coding != SPRI_ONES; k++)
        if (patch->coding == SPRI_BYTE_INDICES)
            ((uint8_t *)to)[k] = (uint8_t)own->codes[own->order[k]];
        else if (patch->coding == SPRI_SHORT_INDICES)
            ((uint16_t *)to)[k] = own->codes[own->order[k]];
        else
            spri_store_part(patch->coding == SPRI_SINGLES, to, k,
                            value_at(self->csr, patch->entry + own->order[k]));
}

static void fill(const job *self, spri_patch *patch, room *own) {
    const int32_t *cols = (const int32_t *)spri_col_indices(self->csr).data + patch->entry;
    const int64_t listed = patch[1].listed - patch->listed;
    arrange(self, patch, own);
    if (listed > 0)
        number_columns(self->csr, patch, own);
    for (int64_t i = 0; i < listed; i++)
        self->self->lists[patch->listed + i] = (int32_t)own->numbers.keys[i];
    void *codes = self->self->codes + patch->code_byte;
    for (int64_t k = 0; k < patch[1].entry - patch->entry; k++)
        if (patch->keeps_columns)
            ((int32_t *)codes)[k] = cols[own->order[k]];
        else
            ((uint16_t *)codes)[k] = listed > 0
                                         ? own->codes[own->order[k]]
                                         : (uint16_t)(cols[own->order[k]] - patch->first_col);
    fill_values(self, patch, own);
}

/* Each patch starts at a strand, and they have about equal work. */
static void cut(const spr_matrix *csr, spri_strands *self) {
    for (int64_t i = 0, row = 0; i <= self->count; i++) {
        const int64_t work = spri_share(csr->nnz + csr->rows, i, self->count).begin;
        for (int64_t step = INT64_C(1) << spri_bits_below(csr->rows); step > 0; step /= 2)
            if (row + step <= csr->rows &&
                spri_get(spri_offsets(csr), row + step) + row + step <= work)
                row += step;
        const int64_t begin = spri_get(spri_offsets(csr), row);
        const int64_t last = row < csr->rows ? spri_row_entries(csr, row).end - 1 : begin;
        const int64_t skipped = spri_max(spri_min(work - row, last) - begin, 0);
        self->patches[i] =
            (spri_patch){row, .entry = begin + skipped / SPRI_STRAND_ENTRIES * SPRI_STRAND_ENTRIES};
    }
}

static void count_to_start(int64_t *count, int64_t *total) {
    *total += *count;
    *count = *total - *count;
}

spr_status spri_encode_strands(spri_strands *self, const spr_matrix *csr, spr_error *error) {
    spri_scratch *memory = &self->memory;
    const int64_t work = csr->nnz + csr->rows, threads = spr_context_threads(csr->context);
    const int64_t each = spri_max(work / MOST_WORK / threads + 1, threads > 1 ? FEWEST_EACH : 1);
    self->count = spri_min(each * threads, work / LEAST_WORK + 1);
    self->entries = csr->nnz;
    self->patches = spri_scratch_take(memory, self->count + 1, sizeof *self->patches);
    SPRI_TRY(memory->status);
    cut(csr, self);
    SPRI_TRY(visit_patches((job){self, csr, .visit = measure}, error));
    spri_patch all = {0};
    for (spri_patch *patch = self->patches; patch <= self->patches + self->count; patch++) {
        count_to_start(&patch->strand, &all.strand);
        count_to_start(&patch->chunk, &all.chunk);
        self->most_columns = spri_max(self->most_columns, patch->listed);
        count_to_start(&patch->listed, &all.listed);
        count_to_start(&patch->code_byte, &all.code_byte);
        count_to_start(&patch->value_byte, &all.value_byte);
    }
    self->targets = spri_scratch_take(memory, all.strand, sizeof *self->targets);
    self->lengths = spri_scratch_take(memory, all.strand, sizeof *self->lengths);
    self->chunk_rows = spri_scratch_take(memory, all.chunk, sizeof *self->chunk_rows);
    self->lists = spri_scratch_take(memory, all.listed, sizeof *self->lists);
    self->codes = spri_scratch_take(memory, all.code_byte, 1);
    SPRI_TRY(memory->status);
    SPRI_TRY(spri_buffer_create(csr->context, all.value_byte, 1, &self->values, error));
    return visit_patches((job){self, csr, .visit = fill}, error);
}

static void find_sources(const job *self, spri_patch *patch, room *own) {
    const bool wide = spr_type_size(self->csr->type) == sizeof(int64_t);
    arrange(self, patch, own);
    for (int64_t k = 0; k < patch[1].entry - patch->entry; k++)
        spri_set(
            spri_indices_of(self->sources, wide), patch->entry + k,
            spri_get(spri_indices_of(spri_values(self->csr), wide), patch->entry + own->order[k]));
}

/* New values need not suit a dictionary, so from now on they are stored whole. */
spr_status spri_open_strands(spri_strands *self, const spr_matrix *positions,
                             spri_value_slots *slots, spr_error *error) {
    const size_t size = spr_type_size(self->storage);
    SPRI_TRY(spri_buffer_create(positions->context, self->entries, spr_type_size(positions->type),
                                &slots->sources, error));
    SPRI_TRY(visit_patches(
        (job){self, positions, .visit = find_sources, .sources = slots->sources.data}, error));
    spri_buffer values;
    SPRI_TRY(spri_buffer_create(positions->context, self->entries, size, &values, error));
    spri_buffer_release(&self->values);
    self->values = values;
    slots->values = values.data;
    slots->count = self->entries;
    for (spri_patch *patch = self->patches; patch <= self->patches + self->count; patch++) {
        patch->value_byte = patch->entry * (int64_t)size;
        patch->coding = self->storage == SPR_F32 ? SPRI_SINGLES : SPRI_DOUBLES;
        patch->distinct = 0;
    }
    return SPR_OK;
}
