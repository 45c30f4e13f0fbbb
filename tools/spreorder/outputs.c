/* Checking a job's outputs before its work starts. */
#include "commands.h"
#include "wording.h"

#include <string.h>
#include <sys/stat.h>

typedef struct named_file {
    const char *path; /* NULL if it was not asked for */
    file_kind kind;
    const char *role;
} named_file;

static bool find_regular_file(const char *path, struct stat *facts) {
    return path && strcmp(path, "-") != 0 && stat(path, facts) == 0 && S_ISREG(facts->st_mode);
}

static bool same_file(const char *first, const char *second) {
    struct stat a, b;
    return find_regular_file(first, &a) && find_regular_file(second, &b) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

spr_status job_protect_input(job *run, const char *path, const spr_metadata *metadata) {
    const settings *given = &run->settings;
    const bool drops_ids =
        metadata == run->metadata && given->read.compact && !given->keeps_ids && !given->id_map;
    if ((!drops_ids && !spr_metadata_is_partial(metadata)) || !same_file(path, given->output))
        return SPR_OK;
    return FAIL(run->error, SPR_ERROR_ARGUMENT,
                "%s also holds %s, which replacing it would lose; write to another file", path,
                spr_metadata_is_partial(metadata) ? "data that was not read" : "the vertices' ids");
}

static spr_status check_input(job *run, named_file output, named_file input) {
    const bool is_alike = output.kind == input.kind
                              ? output.kind != LIST_FILE
                              : output.kind == MATRIX_OR_ARRAY_FILE && input.kind == MATRIX_FILE;
    if (is_alike || !same_file(output.path, input.path))
        return SPR_OK;
    return FAIL(run->error, SPR_ERROR_ARGUMENT, "%s: %s would replace %s, which is an input",
                output.path, output.role, input.role);
}

static spr_status check_inputs(const command *chosen, job *run, named_file output) {
    const settings *given = &run->settings;
    const bool reads_permutation = !chosen->writes_permutation;
    const named_file inputs[] = {
        {given->x, VECTOR_FILE, "x"},
        {given->guess, VECTOR_FILE, "the guess"},
        {given->coordinates, LIST_FILE, "the coordinates"},
        {given->near_null, LIST_FILE, "the near-null vectors"},
        {given->vertex_weights, LIST_FILE, "the vertex weights"},
        {given->ids, ID_FILE, "the id map"},
        {reads_permutation ? given->permutation : NULL, LIST_FILE, "the permutation"},
        {reads_permutation ? given->column_permutation : NULL, LIST_FILE, "the permutation"}};
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++)
        TRY(check_input(run, output, inputs[i]));
    const int operands = given->operand_count - chosen->ends_with_output;
    for (int i = 0; i < operands && (chosen->flag_sets & FLAGS_READ); i++)
        TRY(check_input(run, output,
                        i > 0 && chosen == &solve_command
                            ? (named_file){given->operands[i], VECTOR_FILE, "b"}
                            : (named_file){given->operands[i], MATRIX_FILE, "the matrix"}));
    return SPR_OK;
}

/* `--html *.mtx` makes the first matrix the output, and no input. A list with ids beside it would
 * pass for an edge list, so only a report is kept from replacing one of those. */
static bool holds_a_matrix(job *run, named_file output) {
    struct stat facts;
    if (!find_regular_file(output.path, &facts) || facts.st_size == 0)
        return false;
    const spr_format named = spr_format_of_name(output.path);
    if (output.kind == REPORT_FILE ? !is_table(named) : is_table(named))
        return output.kind == REPORT_FILE;
    spr_read_options options =
        output.kind == REPORT_FILE ? run->settings.read : (spr_read_options)SPR_READ_OPTIONS_INIT;
    options.keep_dense = true;
    spr_matrix *matrix;
    const bool is_read =
        spr_matrix_read(run->cpu, spr_from_path(output.path), &options, &matrix, NULL) == SPR_OK;
    const bool is_matrix =
        is_read && spr_matrix_get_view(matrix).cols > 1 && spr_matrix_get_view(matrix).rows > 1;
    spr_matrix_free(matrix);
    return is_matrix;
}

static spr_status check_format(job *run, named_file output) {
    const spr_write_options *options = &run->settings.write;
    const bool is_matrix = output.kind == MATRIX_FILE || output.kind == MATRIX_OR_ARRAY_FILE ||
                           output.kind == DERIVED_MATRIX_FILE;
    if (output.kind == REPORT_FILE)
        return SPR_OK;
    if (output.path != run->settings.output && !is_matrix)
        return with_flags_named(spr_write_check(output.path, NULL, true, run->error), run->error,
                                WRITING);
    if (output.kind == MATRIX_OR_ARRAY_FILE &&
        job_check_writing(run, output.path, *options, true) == SPR_OK)
        return SPR_OK;
    return job_check_writing(run, output.path, *options, !is_matrix);
}

/* Adding a path to `trial` finds one that cannot be written, or that meets an earlier one. */
static spr_status check_each(const command *chosen, job *run, spr_staging *trial) {
    const settings *given = &run->settings;
    const bool permutes = chosen->writes_permutation;
    const named_file outputs[] = {
        {given->output, chosen->output, "the output"},
        {permutes ? given->permutation : NULL, LIST_FILE, "--perm"},
        {permutes ? given->column_permutation : NULL, LIST_FILE, "--column-perm"},
        {given->groups, LIST_FILE, "--groups"},
        {given->tree, TABLE_FILE, "--tree"},
        {given->scaling, TABLE_FILE, "--scaling"},
        {given->id_map, ID_FILE, "--id-map"},
        {given->history, LIST_FILE, "--history"},
        {given->jaccard, DERIVED_MATRIX_FILE, "--jaccard"},
        {given->csv, REPORT_FILE, "--csv"},
        {given->html, REPORT_FILE, "--html"}};
    for (const named_file *each = outputs; each < outputs + sizeof outputs / sizeof *outputs;
         each++) {
        if (!each->path)
            continue;
        const bool is_standard = is_standard_output(each->path);
        if (is_standard && run->stdout_is_taken)
            return FAIL(run->error, SPR_ERROR_ARGUMENT, "only one file can go to standard output");
        run->stdout_is_taken |= is_standard;
        TRY(check_inputs(chosen, run, *each));
        const bool is_no_matrix =
            each->kind == LIST_FILE || each->kind == ID_FILE || each->kind == REPORT_FILE;
        if (is_no_matrix && holds_a_matrix(run, *each))
            return FAIL(
                run->error, SPR_ERROR_ARGUMENT,
                "%s holds a matrix, which %s would replace; remove it first if that is meant",
                each->path, each->role);
        TRY(check_format(run, *each));
        spr_sink unused;
        if (!is_standard)
            TRY(spr_staging_add(trial, each->path, &unused, run->error));
    }
    return SPR_OK;
}

spr_status check_outputs(const command *chosen, job *run) {
    spr_staging *trial;
    TRY(spr_staging_create(&trial, run->error));
    const spr_status status = check_each(chosen, run, trial);
    spr_staging_free(trial);
    return status;
}
