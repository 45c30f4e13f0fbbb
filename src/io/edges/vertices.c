#include "io/edges/vertices.h"

#include "formats/host/sort.h"
#include "io/edges/fields.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 64 };

/* Among this many numbers to each name, the names are more likely slips than vertices. */
enum { NUMBERS_PER_STRAY_NAME = 100 };

void spri_dictionary_begin(spri_dictionary *dictionary, spr_context *context, char separator) {
    *dictionary = (spri_dictionary){.context = context, .separator = separator};
    for (int i = 0; i < SPRI_SHARDS; i++)
        pthread_mutex_init(&dictionary->shards[i].lock, NULL);
}

void spri_dictionary_release(spri_dictionary *dictionary) {
    for (int i = 0; i < SPRI_SHARDS; i++) {
        pthread_mutex_destroy(&dictionary->shards[i].lock);
        spr_names_free(dictionary->shards[i].names);
        spri_buffer_release(&dictionary->shards[i].slots);
    }
}

static uint64_t hash_of(spri_text name) {
    uint64_t hash = spri_text_length(name);
    for (size_t done = 0; done < spri_text_length(name); done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, name.at + done, (size_t)spri_min(name.end - name.at - (int64_t)done, 8));
        hash = spri_mix(hash ^ word);
    }
    return hash;
}

/* Where the name is, or would go. */
static int64_t *slot_of(const spri_shard *shard, spri_text name, uint64_t hash) {
    int64_t *slots = shard->slots.data;
    for (uint64_t probe = hash / SPRI_SHARDS;; probe++) {
        int64_t *slot = &slots[probe & (uint64_t)(shard->capacity - 1)];
        if (*slot == 0 || spri_same_text(spri_name_at(shard->names, *slot - 1), name))
            return slot;
    }
}

/* Keeps at least half of the slots free. */
static spr_status make_room(spr_context *context, spri_shard *shard, spr_error *error) {
    if (!shard->names)
        SPRI_TRY(spri_names_begin(context, &shard->names, error));
    if (2 * shard->names->count < shard->capacity)
        return SPR_OK;
    const int64_t capacity = spri_max(2 * shard->capacity, FIRST_SLOTS);
    spri_buffer larger;
    SPRI_TRY(spri_buffer_create(context, capacity, sizeof(int64_t), &larger, error));
    memset(larger.data, 0, (size_t)capacity * sizeof(int64_t));
    spri_buffer_release(&shard->slots);
    shard->slots = larger;
    shard->capacity = capacity;
    for (int64_t row = 0; row < shard->names->count; row++) {
        const spri_text name = spri_name_at(shard->names, row);
        *slot_of(shard, name, hash_of(name)) = row + 1;
    }
    return SPR_OK;
}

static spr_status find_or_add(spr_context *context, spri_shard *shard, spri_text name,
                              uint64_t hash, int64_t *row, spr_error *error) {
    SPRI_TRY(make_room(context, shard, error));
    int64_t *slot = slot_of(shard, name, hash);
    if (*slot == 0) {
        SPRI_TRY(spri_names_append(shard->names, name, error));
        *slot = shard->names->count;
    }
    *row = *slot - 1;
    return SPR_OK;
}

spr_status spri_token_of(spri_dictionary *dictionary, spri_text name, int64_t *token,
                         spr_error *error) {
    const uint64_t hash = hash_of(name);
    const int which = (int)(hash % SPRI_SHARDS);
    spri_shard *shard = &dictionary->shards[which];
    int64_t row = 0;
    pthread_mutex_lock(&shard->lock);
    const spr_status status = find_or_add(dictionary->context, shard, name, hash, &row, error);
    pthread_mutex_unlock(&shard->lock);
    *token = -1 - (row * SPRI_SHARDS + which);
    return status;
}

static spri_text text_of(const spri_dictionary *dictionary, int64_t token) {
    return spri_name_at(dictionary->shards[(-1 - token) % SPRI_SHARDS].names,
                        (-1 - token) / SPRI_SHARDS);
}

/* Both ends of every edge, as one sequence. */
static spri_indices side_of(const spr_matrix *coo, int64_t end) {
    return end % 2 ? spri_col_indices(coo) : spri_row_indices(coo);
}

/* Replaces each end by the rank of its key, and lists the distinct keys. An end is its own key,
 * unless there is a table of them. */
static spr_status rank_ends(spri_reader *reader, spr_matrix *coo, const int64_t *keys,
                            spr_array **distinct) {
    const int64_t count = 2 * coo->nnz;
    spri_scratch scratch = spri_scratch_on(reader->context, reader->error);
    spri_keyed *items = spri_scratch_take(&scratch, 2 * count, sizeof *items);
    SPRI_TRY(scratch.status);
    for (int64_t i = 0; i < count; i++) {
        const int64_t end = spri_get(side_of(coo, i), i / 2);
        /* Small tokens sort in fewer passes than negative ones. */
        items[i] = (spri_keyed){keys      ? (uint64_t)keys[end]
                                : end < 0 ? (uint64_t)~end | UINT64_C(1) << 63
                                          : (uint64_t)end,
                                i};
    }
    const spri_keyed *sorted = spri_sort_keyed(items, items + count, count);
    int64_t rows = 0;
    for (int64_t i = 0; i < count; i++)
        rows += i == 0 || sorted[i].key != sorted[i - 1].key;
    scratch.status = spri_array_create(reader->context, spr_vector_view(SPR_I64, rows, NULL),
                                       distinct, reader->error);
    for (int64_t i = 0, row = -1; i < count && scratch.status == SPR_OK; i++) {
        const uint64_t key = sorted[i].key;
        row += i == 0 || key != sorted[i - 1].key;
        ((int64_t *)(*distinct)->buffer.data)[row] =
            key >> 63 ? ~(int64_t)(key & INT64_MAX) : (int64_t)key;
        spri_set(side_of(coo, sorted[i].item), sorted[i].item / 2, row);
    }
    coo->rows = coo->cols = rows;
    return spri_scratch_release(&scratch);
}

static bool is_all_digits(spri_text text) {
    while (text.at < text.end && spri_is_digit(*text.at))
        text.at++;
    return text.at == text.end;
}

static int compare_rows(const void *first, const void *second, void *names) {
    const spri_text a = spri_name_at(names, *(const int64_t *)first);
    const spri_text b = spri_name_at(names, *(const int64_t *)second);
    const bool is_number = is_all_digits(a);
    if (is_number != is_all_digits(b))
        return is_number ? -1 : 1;
    if (is_number && spri_text_length(a) != spri_text_length(b))
        return spri_text_length(a) < spri_text_length(b) ? -1 : 1;
    return strcmp(a.at, b.at);
}

static spr_status sort_names(spri_reader *reader, spr_names *names, spr_matrix *coo) {
    spri_scratch scratch = spri_scratch_on(reader->context, reader->error);
    int64_t *old_of_new = spri_scratch_take(&scratch, 2 * names->count, sizeof *old_of_new);
    SPRI_TRY(scratch.status);
    int64_t *new_of_old = old_of_new + names->count;
    for (int64_t row = 0; row < names->count; row++)
        old_of_new[row] = row;
    qsort_r(old_of_new, (size_t)names->count, sizeof *old_of_new, compare_rows, names);
    for (int64_t row = 0; row < names->count; row++)
        new_of_old[old_of_new[row]] = row;
    for (int64_t i = 0; i < 2 * coo->nnz; i++)
        spri_set(side_of(coo, i), i / 2, new_of_old[spri_get(side_of(coo, i), i / 2)]);
    scratch.status = spri_names_gather(names, old_of_new, &reader->found.names, reader->error);
    return spri_scratch_release(&scratch);
}

static spr_status keep_names(spri_reader *reader, const spri_dictionary *dictionary,
                             const int64_t *ends, int64_t base, spr_matrix *coo) {
    spr_names *names;
    SPRI_TRY(spri_names_begin(reader->context, &names, reader->error));
    spr_status status = SPR_OK;
    for (int64_t row = 0; row < coo->rows && status == SPR_OK; row++)
        status = ends[row] < 0
                     ? spri_names_append(names, text_of(dictionary, ends[row]), reader->error)
                     : spri_names_append_id(names, ends[row] + base, reader->error);
    if (status == SPR_OK)
        status = sort_names(reader, names, coo);
    spr_names_free(names);
    return status;
}

/* A CODE, such as 02139 or an id past 64 bits, is a name that is made of digits. */
typedef enum label_kind { ID, CODE, BROKEN_ID, WORD } label_kind;

static label_kind kind_of(spri_text text, char separator, int64_t base, int64_t *id) {
    const size_t length = spri_text_length(text);
    const bool is_integer = spri_parse_id(text, separator, id);
    if (is_all_digits(text) && (!is_integer || (*text.at == '0' && length > 1)))
        return CODE;
    /* NumPy and R write an id as 7.0 or 1e+05, whereas 1E5 is somebody's label. */
    const bool is_real = memchr(text.at, '.', length) || memchr(text.at, ',', length) ||
                         memmem(text.at, length, "e+", 2);
    if (is_integer)
        return *id < base ? BROKEN_ID : is_real ? ID : WORD;
    spri_value unused;
    return spri_is_digit(text.end[-1]) &&
                   spri_parse_cell(text, (spri_dialect){0}, SPR_F64, false, &unused, NULL) == SPR_OK
               ? BROKEN_ID
               : WORD;
}

/* Goes through the file's ends in order, so that a message does not depend on the threads. */
static spr_status check_label_kinds(spri_reader *reader, const spri_dictionary *dictionary,
                                    const int64_t *ends, int64_t base, const spr_matrix *coo,
                                    int64_t words) {
    const bool are_stray = words * NUMBERS_PER_STRAY_NAME <= coo->rows;
    for (int64_t i = 0; i < 2 * coo->nnz; i++) {
        const int64_t end = ends[spri_get(side_of(coo, i), i / 2)];
        if (end >= 0)
            continue;
        const spri_text text = text_of(dictionary, end);
        int64_t id;
        if (words == 0 && kind_of(text, dictionary->separator, base, &id) == BROKEN_ID)
            return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                             "edge %" PRId64 ": '%s' is not a vertex id, which is an integer from "
                             "%" PRId64 " up",
                             i / 2 + 1, spri_excerpt_of(text).text, base);
        if (words > 0 &&
            (are_stray ? kind_of(text, dictionary->separator, base, &id) == WORD
                       : spri_text_length(text) <= strlen("source") &&
                             spri_text_is_one_of(text, "na n/a #n/a nan null none -1 source")))
            return spri_note(reader,
                             "'%s', in edge %" PRId64
                             ", was read as a vertex's name, as " SPRI_OPTION("compact") " allows",
                             spri_excerpt_of(text).text, i / 2 + 1);
    }
    return SPR_OK;
}

/* Tokens such as 7.0 are ids, unless the file has names as well. */
static spr_status resolve_tokens(spri_reader *reader, const spri_dictionary *dictionary,
                                 int64_t *ends, int64_t base, spr_matrix *coo) {
    int64_t found[WORD + 1] = {0};
    int64_t id;
    for (int64_t row = 0; row < coo->rows; row++)
        if (ends[row] < 0)
            found[kind_of(text_of(dictionary, ends[row]), dictionary->separator, base, &id)]++;
    if (found[WORD] + found[BROKEN_ID] > 0)
        SPRI_TRY(check_label_kinds(reader, dictionary, ends, base, coo, found[WORD]));
    if (found[WORD] + found[CODE] > 0)
        return keep_names(reader, dictionary, ends, base, coo);
    for (int64_t row = 0; row < coo->rows; row++)
        if (ends[row] < 0 &&
            spri_parse_id(text_of(dictionary, ends[row]), dictionary->separator, &id))
            ends[row] = id - base;
    return rank_ends(reader, coo, ends, &reader->found.ids);
}

spr_status spri_compact_vertices(spri_reader *reader, const spri_dictionary *dictionary,
                                 int64_t base, spr_matrix *coo) {
    spr_array *distinct;
    SPRI_TRY(rank_ends(reader, coo, NULL, &distinct));
    int64_t *ends = distinct->buffer.data;
    spr_status status = SPR_OK;
    if (coo->rows > 0 && ends[coo->rows - 1] < 0) {
        status = resolve_tokens(reader, dictionary, ends, base, coo);
        spr_array_free(distinct);
    } else {
        reader->found.ids = distinct;
    }
    for (int64_t row = 0; reader->found.ids && row < coo->rows; row++)
        ((int64_t *)reader->found.ids->buffer.data)[row] += base;
    return status;
}
