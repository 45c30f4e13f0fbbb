/* A job's writing. Files are staged, and replace their targets together when the job ends. */
#include "job.h"

#include "signals.h"
#include "terminal.h"
#include "wording.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_table(spr_format format) {
    return format == SPR_FORMAT_AUTO || format == SPR_FORMAT_TEXT ||
           format == SPR_FORMAT_EDGE_LIST || format == SPR_FORMAT_CSV || format == SPR_FORMAT_TSV;
}

bool is_standard_output(const char *path) {
    struct stat named, standard;
    /* Two files may well go to /dev/null, beside the report. */
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            named.st_dev == standard.st_dev && named.st_ino == standard.st_ino &&
            !S_ISCHR(named.st_mode));
}

spr_format format_to_write(const char *path, spr_format given, bool is_array) {
    const spr_format format = given != SPR_FORMAT_AUTO ? given : spr_format_of_name(path);
    return format == SPR_FORMAT_AUTO && !is_array && is_standard_output(path)
               ? SPR_FORMAT_MATRIX_MARKET
               : format;
}

/* The flags that the library cannot tell from their defaults. */
static spr_status check_given_flags(job *run, const char *path, spr_format format, bool is_array) {
    const settings *chosen = &run->settings;
    const bool counts_from_one = format == SPR_FORMAT_MATRIX_MARKET || format == SPR_FORMAT_METIS;
    const struct {
        const char *name;
        bool has_effect;
        const char *formats;
    } flags[] = {
        {"layout", format == SPR_FORMAT_NPZ && (!is_array || chosen->output_layout == SPR_CSR),
         "sparse matrices in npz"},
        {"store", format == SPR_FORMAT_MATRIX_MARKET || chosen->write.symmetry != SPR_SYMMETRY_AUTO,
         "Matrix Market"},
        {"output-base", !is_array && (!counts_from_one || chosen->write.index_base > 0),
         "edge lists"},
        {"mat-version", format == SPR_FORMAT_MAT, ".mat files"},
        {"petsc-indices", format == SPR_FORMAT_PETSC, "PETSc's files"},
        {"keep-ids", is_table(format) && (is_array || format != SPR_FORMAT_TEXT),
         "edge lists and vectors in text"}};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        if (!flags[i].has_effect && is_given(chosen, flags[i].name))
            return FAIL(run->error, SPR_ERROR_ARGUMENT, "%s: --%s is for %s, but this is %s in %s",
                        path, flags[i].name, flags[i].formats, is_array ? "an array" : "a matrix",
                        format == SPR_FORMAT_AUTO ? "text" : spr_format_name(format));
    return SPR_OK;
}

spr_status job_check_writing(job *run, const char *path, spr_write_options options, bool is_array) {
    options.format = format_to_write(path, options.format, is_array);
    TRY(with_flags_named(spr_write_check(path, &options, is_array, run->error), run->error,
                         WRITING));
    return check_given_flags(run, path, options.format, is_array);
}

/* One of these is set. */
typedef struct content {
    const spr_matrix *matrix;
    const spr_array *array;
    const spr_names *names;
    const spr_metadata *table; /* with `ordering` */
    const void *data;          /* with `bytes` */
    const spr_ordering *ordering;
    size_t bytes;
    spr_write_options options;
    spr_sink sink;
} content;

static spr_status write_content(void *user, spr_error *error) {
    const content *file = user;
    if (file->matrix)
        return spr_matrix_write(file->matrix, file->sink, &file->options, error);
    if (file->array)
        return spr_array_write(file->array, file->sink, &file->options, error);
    if (file->names)
        return spr_names_write(file->names, file->sink, error);
    if (file->table)
        return spr_metadata_write_permuted(file->table, file->ordering, file->sink, error);
    return spr_bytes_write(file->data, file->bytes, file->sink, error);
}

static spr_status write_file(job *run, const char *path, content file) {
    file.options.progress = terminal_progress;
    signals_set_writing(true);
    if (is_standard_output(path))
        file.sink = spr_to_stream(stdout, strcmp(path, "-") == 0 ? "standard output" : path);
    else
        TRY(spr_staging_add(run->staging, path, &file.sink, run->error));
    return with_flags_named(job_time(run, "write", write_content, &file), run->error, WRITING);
}

spr_status job_write_bytes(job *run, const void *data, size_t bytes, const char *path) {
    return write_file(run, path, (content){.data = data, .bytes = bytes});
}

static const spr_names *row_names(const job *run) {
    return run->results.row_names ? run->results.row_names : run->names;
}

static spr_write_options options_for(const job *run, const char *path, bool is_array) {
    spr_write_options options = run->settings.write;
    options.format = format_to_write(path, options.format, is_array);
    /* An x or a y is read back as an array, and a pipe's reader must name the format anyway. */
    options.bare_rows = run->results.x || run->results.y ||
                        (options.format == SPR_FORMAT_AUTO && is_standard_output(path));
    if (run->settings.keeps_ids) {
        options.row_names = row_names(run);
        options.column_names = is_array ? NULL : run->results.column_names;
    }
    return options;
}

spr_status job_write_matrix(job *run, const spr_matrix *matrix, const char *path) {
    TRY(job_check_writing(run, path, run->settings.write, false));
    spr_matrix *on_host;
    spr_target target = {.layout = (spr_layout)run->settings.output_layout};
    if (target.layout == SPR_BSR) /* a generated matrix has no input */
        for (int side = 0; side < 2; side++)
            target.settings[side] =
                run->block_size[side] ? run->block_size[side] : run->settings.block_size;
    TRY(spr_matrix_convert_to(matrix, target, run->cpu, &run->policy, &on_host, run->error));
    const spr_status status = write_file(
        run, path, (content){.matrix = on_host, .options = options_for(run, path, false)});
    spr_matrix_free(on_host);
    return status;
}

spr_status job_write_array(job *run, const spr_array *array, const char *path) {
    TRY(job_check_writing(run, path, run->settings.write, true));
    return write_file(run, path,
                      (content){.array = array, .options = options_for(run, path, true)});
}

spr_status job_write_list(job *run, const spr_array *array, const char *path) {
    content list = {.array = array, .options = SPR_WRITE_OPTIONS_INIT};
    list.options.bare_rows = true;
    return write_file(run, path, list);
}

spr_status job_write_table(job *run) {
    TRY(job_check_writing(run, run->settings.output, run->settings.write, true));
    return write_file(run, run->settings.output,
                      (content){.table = run->metadata, .ordering = run->results.ordering});
}

spr_status job_move_names(job *run) {
    results *made = &run->results;
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    if (run->names && a.rows == a.cols)
        TRY(spr_names_permute(run->names, made->ordering, SPR_COLUMNS, &made->column_names,
                              run->error));
    return run->names ? spr_names_permute(run->names, made->ordering, SPR_ROWS, &made->row_names,
                                          run->error)
                      : SPR_OK;
}

spr_status job_write_permuted(job *run) {
    TRY(job_move_names(run));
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

spr_status job_commit_outputs(job *run) {
    if (run->settings.id_map)
        TRY(write_file(run, run->settings.id_map, (content){.names = row_names(run)}));
    if (signals_have_come())
        return FAIL(run->error, SPR_ERROR_CANCELLED, "interrupted");
    return spr_staging_commit(run->staging, run->error);
}
