/* A job's reading. */
#include "job.h"

#include "terminal.h"
#include "wording.h"

#include <inttypes.h>
#include <string.h>

static spr_source source_of(const char *path) {
    return strcmp(path, "-") == 0 ? spr_from_stream(stdin, "standard input") : spr_from_path(path);
}

static spr_status read_matrix(void *user, spr_error *error) {
    job *run = user;
    spr_read_options options = run->settings.read;
    options.metadata = run->metadata;
    options.progress = terminal_progress;
    TRY(spr_matrix_read(run->cpu, source_of(run->path), &options, &run->matrix, error));
    if (spr_matrix_get_view(run->matrix).layout != SPR_DENSE)
        return SPR_OK;
    return spr_matrix_to_array(run->matrix, SPR_ROW_MAJOR, run->cpu, NULL, &run->array, error);
}

void job_pass_on_notes(job *run) {
    for (int i = 0; spr_metadata_note(run->metadata, i); i++) {
        spr_error note = *spr_metadata_note(run->metadata, i);
        name_flags(&note, READING);
        job_note(run, "%s: %s", source_of(run->path).name, note.message);
        report_note(&run->report, source_of(run->path).name, note.message);
    }
}

/* The mark also holds for the other files that a command reads. */
static spr_status check_decimal_mark(job *run) {
    const settings *chosen = &run->settings;
    const spr_format format = spr_metadata_format(run->metadata);
    const bool reads_more = chosen->x || chosen->guess || chosen->coordinates ||
                            chosen->near_null || chosen->vertex_weights || run->reads_b;
    if (!chosen->decimal_mark || reads_more || is_table(format) ||
        format == SPR_FORMAT_MATRIX_MARKET)
        return SPR_OK;
    return FAIL(run->error, SPR_ERROR_ARGUMENT,
                "%s: --decimal is for tables and Matrix Market, but this file is %s", run->path,
                spr_format_name(format));
}

static spr_status find_names(job *run) {
    const settings *chosen = &run->settings;
    if (!chosen->ids)
        return chosen->id_map || chosen->keeps_ids
                   ? spr_names_from_metadata(run->metadata, &run->names, run->error)
                   : SPR_OK;
    TRY(spr_names_read(run->cpu, source_of(chosen->ids), &run->names, run->error));
    const int64_t rows = spr_matrix_get_view(run->matrix).rows;
    if (spr_names_count(run->names) != rows)
        return FAIL(run->error, SPR_ERROR_MISMATCH,
                    "%s has %" PRId64 " ids, but %s has %" PRId64 " rows", chosen->ids,
                    spr_names_count(run->names), run->path, rows);
    return SPR_OK;
}

/* The blocks are as --block-size says, or else the file's own, or else detected if they are needed.
 */
static spr_status settle_blocks(job *run) {
    settings *chosen = &run->settings;
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    const bool is_asked = is_given(chosen, "block-size");
    int64_t *size = run->block_size;
    size[0] = is_asked ? chosen->block_size : spr_metadata_block_size(run->metadata, SPR_ROWS);
    size[1] = is_asked ? chosen->block_size : spr_metadata_block_size(run->metadata, SPR_COLUMNS);
    if (size[0] == 0 && (is_asked || chosen->output_layout == SPR_BSR)) {
        TRY(spr_matrix_detect_block_size(run->matrix, NULL, &size[0], run->error));
        size[1] = size[0];
        job_note(run, "%s: the blocks found are %" PRId64 " x %" PRId64, run->path, size[0],
                 size[1]);
    }
    int64_t node = size[0];
    while (node > 0 && node % size[1] != 0)
        node += size[0];
    chosen->reorder.block_size =
        node > 0 && (is_asked || (a.rows % node == 0 && a.cols % node == 0)) ? node : 0;
    return SPR_OK;
}

spr_status job_read_matrix(job *run, const char *path) {
    run->path = path;
    TRY(with_flags_named(job_time(run, "read", read_matrix, run), run->error, READING));
    TRY(job_protect_input(run, path, run->metadata));
    TRY(check_decimal_mark(run));
    if (!run->settings.read.keep_bytes)
        job_pass_on_notes(run);
    run->settings.write.comments = spr_metadata_comments(run->metadata);
    run->settings.write.vertex_weights = spr_metadata_vertex_weights(run->metadata);
    TRY(settle_blocks(run));
    return find_names(run);
}

spr_status job_read_either(job *run, const char *path) {
    run->settings.read.keep_dense = true;
    return job_read_matrix(run, path);
}

spr_status job_read_array(job *run, const char *path, spr_type type, spr_array **array) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = type;
    options.decimal_mark = run->settings.read.decimal_mark;
    options.progress = terminal_progress;
    TRY(spr_metadata_create(&options.metadata, run->error));
    spr_status status = spr_array_read(run->cpu, source_of(path), &options, array, run->error);
    if (status == SPR_OK)
        status = job_protect_input(run, path, options.metadata);
    spr_metadata_free(options.metadata);
    return status;
}

spr_status job_read_operand(job *run, const char *path, const char *name, int64_t rows,
                            spr_array **array) {
    TRY(job_read_array(run, path, SPR_TYPE_AUTO, array));
    const spr_array_view given = spr_array_get_view(*array);
    if (given.rows == rows)
        return SPR_OK;
    if (given.rows != 1 || given.cols != rows)
        return FAIL(run->error, SPR_ERROR_MISMATCH,
                    "%s is %" PRId64 " x %" PRId64 ", but this matrix needs %s of %" PRId64 " rows",
                    path, given.rows, given.cols, name, rows);
    spr_array *column;
    TRY(spr_array_import(run->cpu, spr_vector_view(given.type, rows, given.data), &column,
                         run->error));
    spr_array_free(*array);
    *array = column;
    return SPR_OK;
}
