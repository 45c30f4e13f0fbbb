/* A job's reading and writing. */
#include "job.h"

#include "signals.h"
#include "terminal.h"

#include <inttypes.h>
#include <string.h>

static bool is_standard(const char *path) {
    return strcmp(path, "-") == 0;
}

static spr_source source_of(const char *path) {
    return is_standard(path) ? spr_from_stream(stdin, "standard input") : spr_from_path(path);
}

static spr_status read_input(job *run, const char *path, bool keeps_dense) {
    spr_read_options options = run->settings.read;
    options.type = run->settings.type;
    options.metadata = run->metadata;
    options.progress = terminal_progress;
    options.keep_dense = keeps_dense;
    const double start = seconds_now();
    TRY(spr_matrix_read(run->cpu, source_of(path), &options, &run->matrix, run->error));
    if (spr_matrix_get_view(run->matrix).layout == SPR_DENSE)
        TRY(spr_matrix_to_array(run->matrix, SPR_ROW_MAJOR, run->cpu, NULL, &run->array,
                                run->error));
    job_add_seconds(run, "read", seconds_now() - start);
    if (run->settings.id_map)
        TRY(job_write_list(run, spr_metadata_ids(run->metadata), run->settings.id_map));
    run->settings.write.comments = spr_metadata_comments(run->metadata);
    run->settings.write.vertex_weights = spr_metadata_vertex_weights(run->metadata);
    return SPR_OK;
}

spr_status job_read_matrix(job *run, const char *path) {
    return read_input(run, path, false);
}

spr_status job_read_either(job *run, const char *path) {
    return read_input(run, path, true);
}

spr_status job_read_array(job *run, const char *path, spr_type type, spr_array **array) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.type = type;
    options.decimal_mark = run->settings.read.decimal_mark;
    options.progress = terminal_progress;
    return spr_array_read(run->cpu, source_of(path), &options, array, run->error);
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

static bool is_an_output(const job *run, const char *path) {
    struct stat facts;
    for (int i = 0; i < run->output_count && stat(path, &facts) == 0; i++)
        if (facts.st_dev == run->outputs[i].st_dev && facts.st_ino == run->outputs[i].st_ino)
            return true;
    return false;
}

static spr_status begin_writing(job *run, const char *path, spr_sink *sink, double *start) {
    *sink = is_standard(path) ? spr_to_stream(stdout, "standard output") : spr_to_path(path);
    if (is_standard(path) && run->stdout_is_taken)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "only one file can go to standard output");
    if (!is_standard(path) && is_an_output(run, path))
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "%s: two outputs cannot go to one file; it holds the first", path);
    run->stdout_is_taken |= is_standard(path);
    *start = seconds_now();
    signals_set_writing(true);
    return SPR_OK;
}

static spr_status end_writing(job *run, spr_sink sink, double start, spr_status status) {
    signals_set_writing(false);
    job_add_seconds(run, "write", seconds_now() - start);
    struct stat facts;
    if (!sink.stream && run->output_count < MAX_OUTPUTS && stat(sink.name, &facts) == 0 &&
        S_ISREG(facts.st_mode))
        run->outputs[run->output_count++] = facts;
    return status;
}

static spr_status write_file(job *run, const spr_matrix *matrix, const spr_array *array,
                             const char *path, spr_write_options options) {
    if (is_standard(path) && matrix && options.format == SPR_FORMAT_AUTO)
        options.format = SPR_FORMAT_MATRIX_MARKET;
    options.progress = terminal_progress;
    spr_sink sink;
    double start;
    TRY(begin_writing(run, path, &sink, &start));
    return end_writing(run, sink, start,
                       matrix ? spr_matrix_write(matrix, sink, &options, run->error)
                              : spr_array_write(array, sink, &options, run->error));
}

spr_status job_write_bytes(job *run, const void *data, size_t bytes, const char *path) {
    spr_sink sink;
    double start;
    TRY(begin_writing(run, path, &sink, &start));
    return end_writing(run, sink, start, spr_bytes_write(data, bytes, sink, run->error));
}

spr_status job_write_matrix(job *run, const spr_matrix *matrix, const char *path) {
    spr_matrix *on_host;
    TRY(spr_matrix_convert(matrix, (spr_layout)run->settings.output_layout, run->cpu, &run->policy,
                           &on_host, run->error));
    const spr_status status = write_file(run, on_host, NULL, path, run->settings.write);
    spr_matrix_free(on_host);
    return status;
}

spr_status job_write_array(job *run, const spr_array *array, const char *path) {
    return write_file(run, NULL, array, path, run->settings.write);
}

spr_status job_write_list(job *run, const spr_array *array, const char *path) {
    return write_file(run, NULL, array, path, (spr_write_options)SPR_WRITE_OPTIONS_INIT);
}

spr_status job_write_permuted(job *run) {
    const spr_array *weights = run->settings.write.vertex_weights;
    spr_array *moved = NULL;
    if (weights)
        TRY(spr_array_permute(weights, run->results.ordering, SPR_ROWS, &moved, run->error));
    run->settings.write.vertex_weights = moved;
    const spr_status status = job_write_matrix(run, run->results.permuted, run->settings.output);
    run->settings.write.vertex_weights = weights;
    spr_array_free(moved);
    return status;
}
