/* Reading .mat files of versions 4 and 5, in one pass. Memory goes only to bytes that arrive, and
 * every compressed variable is inflated to its end, where zlib checks its sum. */
#include "io/binary.h"
#include "io/mat/mat.h"
#include "io/stream/layers.h"

typedef struct mat_file {
    spri_reader *reader;
    spri_mat_choice *choice;
    bool is_swapped;
} mat_file;

static int64_t position(const mat_file *file) {
    return spri_input_position(file->reader->input);
}

static spr_status refuse(const mat_file *file, const char *cause) {
    return SPRI_FAIL(file->reader->error, SPR_ERROR_PARSE,
                     "the file is damaged before byte %" PRId64 ": %s", position(file), cause);
}

static spr_status skip_to(const mat_file *file, int64_t end) {
    spri_input *input = file->reader->input;
    while (position(file) < end) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(input, 1, &ahead, file->reader->error));
        if (ahead.at == ahead.end)
            return refuse(file, "it is cut short");
        input->begin += (size_t)spri_min(ahead.end - ahead.at, end - position(file));
    }
    return SPR_OK;
}

static spr_status take_words(const mat_file *file, uint32_t *words, int count) {
    size_t got;
    const size_t bytes = (size_t)count * sizeof *words;
    SPRI_TRY(spri_input_read(file->reader->input, words, bytes, &got, file->reader->error));
    if (got < bytes)
        return refuse(file, "it is cut short");
    if (file->is_swapped)
        spri_swap_bytes((char *)words, (int64_t)bytes, sizeof *words);
    return SPR_OK;
}

static spr_status take_numbers(const mat_file *file, uint32_t storage, int64_t count,
                               spri_mat_part *part) {
    const int64_t size = spri_mat_size_of(storage);
    spri_buffer_release(&part->buffer);
    *part = (spri_mat_part){.storage = storage, .count = count};
    SPRI_TRY(spri_read_bytes(file->reader, 0, count * size, &part->buffer));
    if (file->is_swapped)
        spri_swap_bytes(part->buffer.data, count * size, size);
    return SPR_OK;
}

/* Version 4: five words, a name, and the numbers column by column. */
static spr_status read_old_variable(mat_file *file, const char *start) {
    enum { TYPE, ROWS, COLS, HAS_IMAG, NAME_LENGTH, WORDS };
    enum { FULL, TEXT, SPARSE, MOST_TYPE = 1052 }; /* its digits: byte order, 0, storage, form */
    static const uint32_t STORAGES[10] = {SPRI_MI_DOUBLE, SPRI_MI_SINGLE, SPRI_MI_INT32,
                                          SPRI_MI_INT16,  SPRI_MI_UINT16, SPRI_MI_UINT8};
    uint32_t of[WORDS];
    file->is_swapped = start[0] == 0 && position(file) == 0 ? start[3] != 0 : file->is_swapped;
    SPRI_TRY(take_words(file, of, WORDS));
    const uint32_t storage = STORAGES[of[TYPE] / 10 % 10];
    const uint32_t form = of[TYPE] % 10;
    const double count = (double)of[ROWS] * of[COLS];
    if (of[TYPE] > MOST_TYPE || of[TYPE] / 100 % 10 || !storage || form > SPARSE ||
        of[HAS_IMAG] > 1 || count > 0x1p57 || of[NAME_LENGTH] < 1 ||
        of[NAME_LENGTH] > SPRI_MAT_NAME || (form == SPARSE && of[COLS] != 3 && of[COLS] != 4))
        return refuse(file, "no variable of a MATLAB file starts so");
    spri_text name;
    SPRI_TRY(spri_input_peek(file->reader->input, of[NAME_LENGTH], &name, file->reader->error));
    const bool is_complex = form == SPARSE ? of[COLS] == 4 : of[HAS_IMAG];
    spri_mat_variable variable = {.kind = form == FULL     ? SPRI_MX_DOUBLE
                                          : form == SPARSE ? SPRI_MX_SPARSE
                                                           : 0,
                                  .flags = is_complex ? SPRI_MAT_COMPLEX : 0,
                                  .has_triplets = form == SPARSE,
                                  .rows = of[ROWS],
                                  .cols = of[COLS]};
    spri_mat_name(&variable, "", name.at, spri_min(name.end - name.at, of[NAME_LENGTH]));
    SPRI_TRY(skip_to(file, position(file) + of[NAME_LENGTH]));
    const int64_t length = variable.rows * (form == SPARSE ? 1 : variable.cols);
    const int first = form == SPARSE ? SPRI_MAT_ROWS : SPRI_MAT_REAL;
    const int end = SPRI_MAT_IMAG + is_complex;
    if (!spri_mat_offer(file->choice, &variable))
        return skip_to(file, position(file) + (end - first) * length * spri_mat_size_of(storage));
    for (int part = first; part < end; part++)
        SPRI_TRY(take_numbers(file, storage, length, &file->choice->best.parts[part]));
    return SPR_OK;
}

/* Version 5: elements, each with a tag that gives its storage and its bytes. */
typedef struct element {
    uint32_t storage;
    int64_t bytes;
    int64_t end; /* past its padding */
} element;

/* `limit` is the end of the element that holds this one. */
static spr_status take_tag(const mat_file *file, int64_t limit, element *found) {
    uint32_t first, second = 0;
    SPRI_TRY(take_words(file, &first, 1));
    const bool is_small = first >> 16; /* up to four bytes share the tag's eight */
    if (!is_small)
        SPRI_TRY(take_words(file, &second, 1));
    *found = (element){first & 0xffff, is_small ? first >> 16 : second, position(file)};
    if (found->bytes > (is_small ? 4 : limit - position(file)) || position(file) > limit)
        return refuse(file, "an element claims more bytes than its variable has");
    const bool is_padded = found->storage < SPRI_MI_MATRIX || found->storage > SPRI_MI_COMPRESSED;
    found->end += is_small ? 4 : is_padded ? spri_ceil_div(found->bytes, 8) * 8 : found->bytes;
    found->end = spri_min(found->end, limit);
    return SPR_OK;
}

/* Takes an element of words, and keeps the first two. */
static spr_status take_pair(const mat_file *file, int64_t limit, uint32_t pair[2], int64_t *count) {
    element tag;
    SPRI_TRY(take_tag(file, limit, &tag));
    *count = tag.bytes / 4;
    if (spri_mat_size_of(tag.storage) != 4 || *count == 0)
        return refuse(file, "a variable lacks its flags or its sizes");
    SPRI_TRY(take_words(file, pair, *count > 1 ? 2 : 1));
    return skip_to(file, tag.end);
}

/* MATLAB writes a sparse matrix's `truth_values` as bytes, under a tag that says doubles. */
static spr_status take_part(const mat_file *file, int64_t limit, int64_t truth_values,
                            spri_mat_part *part) {
    element tag;
    SPRI_TRY(take_tag(file, limit, &tag));
    const uint32_t storage = tag.bytes <= truth_values ? SPRI_MI_UINT8 : tag.storage;
    if (spri_mat_size_of(storage) == 0 || tag.bytes % spri_mat_size_of(storage))
        return refuse(file, "a variable's values are not numbers");
    SPRI_TRY(take_numbers(file, storage, tag.bytes / spri_mat_size_of(storage), part));
    return skip_to(file, tag.end);
}

static spr_status load_parts(const mat_file *file, int64_t end, spri_mat_variable *variable) {
    spri_mat_part *parts = variable->parts;
    const bool is_logical = variable->flags & SPRI_MAT_LOGICAL;
    int part = variable->kind == SPRI_MX_SPARSE ? SPRI_MAT_ROWS : SPRI_MAT_REAL;
    if (is_logical && part == SPRI_MAT_REAL) {
        SPRI_TRY(take_part(file, end, -1, &parts[SPRI_MAT_REAL]));
        if (position(file) == end)
            return SPR_OK;
        /* More follows, so those were row indices: Octave gives such a matrix a dense class. */
        variable->kind = SPRI_MX_SPARSE;
        parts[SPRI_MAT_ROWS] = parts[SPRI_MAT_REAL];
        parts[SPRI_MAT_REAL] = (spri_mat_part){0};
        part = SPRI_MAT_OFFSETS;
    }
    for (; part < SPRI_MAT_IMAG + !!(variable->flags & SPRI_MAT_COMPLEX); part++)
        if (position(file) < end)
            SPRI_TRY(take_part(file, end, is_logical && part == SPRI_MAT_REAL ? parts->count : -1,
                               &parts[part]));
    return SPR_OK;
}

static spr_status read_variable(const mat_file *file, int64_t end, const char *parent,
                                spri_text field, int depth);

// NOLINTNEXTLINE(misc-no-recursion): as deep as SPRI_MAT_DEPTH
static spr_status read_fields(const mat_file *file, int64_t end, const char *parent, int depth) {
    uint32_t width[2];
    int64_t unused;
    SPRI_TRY(take_pair(file, end, width, &unused));
    spri_mat_part names = {0};
    spr_status status = take_part(file, end, -1, &names);
    for (int64_t at = 0; status == SPR_OK && *width && at + *width <= names.count; at += *width) {
        const char *name = (const char *)names.buffer.data + at;
        element tag;
        if ((status = take_tag(file, end, &tag)) == SPR_OK)
            status = read_variable(file, tag.end, parent, (spri_text){name, name + *width}, depth);
    }
    spri_buffer_release(&names.buffer);
    return status;
}

/* The sizes and the name, which is `field` unless that is empty. */
static spr_status describe(const mat_file *file, int64_t end, const char *parent, spri_text field,
                           spri_mat_variable *variable) {
    uint32_t sizes[2] = {0, 0};
    int64_t dimensions;
    SPRI_TRY(take_pair(file, end, sizes, &dimensions));
    if (sizes[0] > INT32_MAX || sizes[1] > INT32_MAX)
        return refuse(file, "a variable has a negative size");
    variable->rows = sizes[0];
    variable->cols = sizes[1];
    variable->kind = dimensions == 2 ? variable->kind : 0;
    element tag;
    spri_text own;
    SPRI_TRY(take_tag(file, end, &tag));
    SPRI_TRY(spri_input_peek(file->reader->input, SPRI_MAT_NAME, &own, file->reader->error));
    if (field.at)
        spri_mat_name(variable, parent, field.at, field.end - field.at);
    else
        spri_mat_name(variable, parent, own.at, spri_min(own.end - own.at, tag.bytes));
    return skip_to(file, tag.end);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as SPRI_MAT_DEPTH
static spr_status read_variable(const mat_file *file, int64_t end, const char *parent,
                                spri_text field, int depth) {
    uint32_t flags[2] = {0, 0};
    int64_t unused;
    if (position(file) < end) /* an empty field has not even these */
        SPRI_TRY(take_pair(file, end, flags, &unused));
    spri_mat_variable variable = {.kind = flags[0] & 0xff, .flags = flags[0]};
    if (variable.kind > 0 && variable.kind <= SPRI_MX_UINT64)
        SPRI_TRY(describe(file, end, parent, field, &variable));
    if (variable.kind == SPRI_MX_STRUCT && variable.rows == 1 && variable.cols == 1 &&
        depth < SPRI_MAT_DEPTH)
        SPRI_TRY(read_fields(file, end, variable.name, depth + 1));
    else if (spri_mat_offer(file->choice, &variable))
        SPRI_TRY(load_parts(file, end, &file->choice->best));
    return skip_to(file, end);
}

static spr_status read_plain(const mat_file *file, element tag) {
    if (tag.storage != SPRI_MI_MATRIX)
        return refuse(file, "no variable of a MATLAB file starts so");
    return read_variable(file, tag.end, "", (spri_text){0}, 0);
}

static spr_status read_inflated(const mat_file *file) {
    element tag;
    spri_text rest;
    SPRI_TRY(spri_push_zlib(&file->reader->input, file->reader->error));
    SPRI_TRY(take_tag(file, INT64_MAX, &tag));
    SPRI_TRY(read_plain(file, tag));
    SPRI_TRY(spri_input_peek(file->reader->input, 8, &rest, file->reader->error));
    return rest.end - rest.at < 8 ? SPR_OK : refuse(file, "a variable is longer than it says");
}

static spr_status read_new_variable(const mat_file *file) {
    element tag;
    SPRI_TRY(take_tag(file, INT64_MAX, &tag));
    if (tag.storage != SPRI_MI_COMPRESSED)
        return read_plain(file, tag);
    const spri_input *packed = file->reader->input;
    const spr_status status = read_inflated(file);
    spri_input_close(&file->reader->input, packed);
    if (status != SPR_OK)
        spri_error_prefix(file->reader->error, "within a compressed variable");
    SPRI_TRY(status);
    return position(file) > tag.end ? refuse(file, "a variable is longer than it says")
                                    : skip_to(file, tag.end);
}

static spr_status load(spri_reader *reader, spri_mat_choice *choice) {
    spri_text ahead;
    SPRI_TRY(spri_input_peek(reader->input, SPRI_MAT_HEADER, &ahead, reader->error));
    const bool is_new = spri_looks_like_mat(ahead);
    mat_file file = {reader, choice, is_new && ahead.at[SPRI_MAT_HEADER - 2] == 'M'};
    if (is_new && ahead.at[SPRI_MAT_HEADER - 3 - file.is_swapped] == 2)
        return spri_mat_load_7_3(choice);
    SPRI_TRY(skip_to(&file, is_new ? SPRI_MAT_HEADER : 0));
    for (;;) {
        SPRI_TRY(spri_input_peek(reader->input, 4, &ahead, reader->error));
        if (ahead.end - ahead.at < 4)
            return ahead.at == ahead.end ? SPR_OK : refuse(&file, "it is cut short");
        SPRI_TRY(is_new ? read_new_variable(&file) : read_old_variable(&file, ahead.at));
    }
}

/* The header ends with a version, and two letters that show the byte order. */
bool spri_looks_like_mat(spri_text head) {
    if (spri_text_length(head) < SPRI_MAT_HEADER)
        return false;
    const char *version = head.at + SPRI_MAT_HEADER - 4;
    return memchr(version, 0, 2) &&
           (!memcmp(version + 2, "IM", 2) || !memcmp(version + 2, "MI", 2));
}

spr_status spri_read_mat(spri_reader *reader) {
    spri_mat_choice choice = {.reader = reader};
    spr_status status = load(reader, &choice);
    if (status == SPR_OK)
        status = spri_mat_settle(&choice);
    if (status == SPR_OK && (status = spri_mat_deliver(reader, &choice.best)) != SPR_OK)
        spri_error_prefix(reader->error, "variable %s", choice.best.name);
    spri_mat_release(&choice.best);
    return status == SPR_OK ? spri_complete_triangle(reader) : status;
}
