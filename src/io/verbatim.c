/* Permuting an array by moving the bytes of its file, so that nothing else changes. */
#include "io/text/cells.h"
#include "io/writer.h"

static spr_status take_all(spri_reader *reader, spri_bytes *bytes) {
    for (size_t got = 1; got > 0; bytes->length += (int64_t)got) {
        SPRI_TRY(spri_bytes_reserve(reader->context, bytes, SPRI_WINDOW, reader->error));
        SPRI_TRY(spri_input_read(reader->input, (char *)bytes->buffer.data + bytes->length,
                                 SPRI_WINDOW, &got, reader->error));
    }
    return SPR_OK;
}

spr_status spri_read_verbatim(spri_reader *reader, spr_status (*read)(spri_reader *reader)) {
    if (!reader->options.keep_bytes)
        return read(reader);
    spri_verbatim *kept = &reader->found.verbatim;
    SPRI_TRY(take_all(reader, &kept->bytes));
    spri_input *file = reader->input;
    reader->input = NULL;
    spr_status status =
        spri_input_open(spr_from_memory(kept->bytes.buffer.data, (size_t)kept->bytes.length, NULL),
                        &reader->input, reader->error);
    if (status == SPR_OK)
        status = read(reader);
    spri_input_close(&reader->input, NULL);
    reader->input = file;
    SPRI_TRY(status);
    kept->context = reader->context;
    kept->rows = reader->array->rows;
    kept->cols = reader->array->cols;
    kept->is_column_major = reader->array->storage == SPR_COLUMN_MAJOR;
    return SPR_OK;
}

typedef struct shuffle {
    const spri_verbatim *file;
    spri_text all;
    int64_t *old_rows; /* of each new one */
    int64_t *old_cols;
    spri_text *lines; /* each row's, without its ending */
    spri_text *cells; /* room for a line's */
    char *to;
} shuffle;

static void put(shuffle *job, const char *at, const char *end) {
    job->to = mempcpy(job->to, at, (size_t)(end - at));
}

static void move_items(shuffle *job) {
    const spri_verbatim *file = job->file;
    const char *values = job->all.at + file->first;
    const bool by_columns = file->is_column_major;
    const int64_t length = by_columns ? file->rows : file->cols;
    put(job, job->all.at, values);
    for (int64_t i = 0; i < (by_columns ? file->cols : file->rows); i++) {
        const int64_t start = (by_columns ? job->old_cols : job->old_rows)[i] * length;
        for (int64_t j = 0; j < length; j++) {
            const char *item = values + (start + (by_columns ? job->old_rows : job->old_cols)[j]) *
                                            file->item_size;
            put(job, item, item + file->item_size);
        }
    }
    put(job, values + file->rows * file->cols * file->item_size, job->all.end);
}

/* Moves a line's last cells, one for each column, and leaves what lies between them. */
static void move_cells(shuffle *job, spri_text line) {
    const spri_verbatim *file = job->file;
    int64_t skipped = spri_count_cells(line, file->separator) - file->cols;
    if (file->cols == 1 || skipped < 0 || skipped > file->has_row_names) {
        put(job, line.at, line.end);
        return;
    }
    int64_t count = 0;
    for (spri_text rest = line, cell; spri_take_cell(&rest, file->separator, &cell);) {
        const bool has_quotes = cell.at > line.at && cell.at[-1] == '"';
        if (cell.at < cell.end && skipped-- <= 0)
            job->cells[count++] = (spri_text){cell.at - has_quotes, cell.end + has_quotes};
    }
    for (int64_t col = 0; col < count; col++) {
        put(job, line.at, job->cells[col].at);
        put(job, job->cells[job->old_cols[col]].at, job->cells[job->old_cols[col]].end);
        line.at = job->cells[col].end;
    }
    put(job, line.at, line.end);
}

/* False once no row is left. */
static bool take_row(spri_text *text, spri_text *row) {
    while (text->at < text->end) {
        *row = spri_take_line(text);
        row->end -= row->at < row->end && row->end[-1] == '\r';
        if (!spri_is_idle_row(*row))
            return true;
    }
    return false;
}

static void move_lines(shuffle *job) {
    const spri_verbatim *file = job->file;
    const char *done = job->all.at;
    spri_text head = {job->all.at, job->all.at + file->first};
    spri_text body = {head.end, job->all.end};
    spri_text line;
    if (take_row(&head, &line)) {
        put(job, done, line.at);
        move_cells(job, line);
        done = line.end;
    }
    int64_t rows = 0;
    while (rows < file->rows && take_row(&body, &line))
        job->lines[rows++] = line;
    for (int64_t row = 0; row < rows; row++) {
        put(job, done, job->lines[row].at);
        move_cells(job, job->lines[job->old_rows[row]]);
        done = job->lines[row].end;
    }
    put(job, done, job->all.end);
}

spr_status spr_metadata_write_permuted(const spr_metadata *metadata, const spr_ordering *ordering,
                                       spr_sink sink, spr_error *error) {
    SPRI_REQUIRE(metadata, error);
    const spri_verbatim *file = &metadata->verbatim;
    if (!file->context)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "no plain-text or .npy array was read with `keep_bytes`");
    const char *bytes = file->bytes.buffer.data;
    const bool is_text = file->item_size == 0;
    spri_scratch scratch = spri_scratch_on(file->context, error);
    char *result =
        spri_scratch_take(&scratch, file->bytes.length + (int64_t)sizeof SPRI_BYTE_ORDER_MARK, 1);
    shuffle job = {file, {bytes, bytes + file->bytes.length}, .to = result};
    job.old_rows = spri_scratch_take(&scratch, file->rows, sizeof *job.old_rows);
    job.old_cols = spri_scratch_take(&scratch, file->cols, sizeof *job.old_cols);
    job.lines = spri_scratch_take(&scratch, is_text ? file->rows : 0, sizeof *job.lines);
    job.cells = spri_scratch_take(&scratch, is_text ? file->cols : 0, sizeof *job.cells);
    if (scratch.status == SPR_OK)
        scratch.status = spr_ordering_export(ordering, SPR_ROWS, SPR_OLD_OF_NEW, job.old_rows,
                                             file->rows, error);
    if (scratch.status == SPR_OK)
        scratch.status = spr_ordering_export(ordering, SPR_COLUMNS, SPR_OLD_OF_NEW, job.old_cols,
                                             file->cols, error);
    if (scratch.status == SPR_OK) {
        job.to = stpcpy(job.to, file->has_byte_order_mark ? SPRI_BYTE_ORDER_MARK : "");
        (is_text ? move_lines : move_items)(&job);
        scratch.status = spr_bytes_write(result, (size_t)(job.to - result), sink, error);
    }
    return spri_scratch_release(&scratch);
}
