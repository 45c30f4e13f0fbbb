#include "commands.h"

static spr_array_view transposed(spr_array_view view) {
    const spr_storage other = view.storage == SPR_ROW_MAJOR ? SPR_COLUMN_MAJOR : SPR_ROW_MAJOR;
    return (spr_array_view){view.type, other, view.cols, view.rows, view.leading_dimension,
                            view.data};
}

/* An array's columns move as the rows of its transpose. */
static spr_status permute_dense(job *run) {
    const spr_ordering *ordering = run->results.ordering;
    spr_array *by_rows = NULL;
    spr_array *flipped = NULL;
    spr_array *by_both = NULL;
    spr_array *result = NULL;
    spr_status status = spr_array_permute(run->array, ordering, SPR_ROWS, &by_rows, run->error);
    if (status == SPR_OK)
        status = spr_array_borrow(run->cpu, transposed(spr_array_get_view(by_rows)), &flipped,
                                  run->error);
    if (status == SPR_OK)
        status = spr_array_permute(flipped, ordering, SPR_COLUMNS, &by_both, run->error);
    if (status == SPR_OK)
        status = spr_array_borrow(run->cpu, transposed(spr_array_get_view(by_both)), &result,
                                  run->error);
    if (status == SPR_OK)
        status = job_move_names(run);
    if (status == SPR_OK)
        status = job_write_array(run, result, run->settings.output);
    spr_array_free(result);
    spr_array_free(by_both);
    spr_array_free(flipped);
    spr_array_free(by_rows);
    return status;
}

/* Whether the output is the input over again, but for the order. */
static bool keeps_format(const job *run) {
    const settings *chosen = &run->settings;
    const spr_format read = spr_metadata_format(run->metadata);
    const spr_format written = format_to_write(chosen->output, chosen->write.format, true);
    if (!chosen->read.keep_bytes || (read != SPR_FORMAT_NPY && read != SPR_FORMAT_TEXT))
        return false;
    if (read == SPR_FORMAT_NPY || !is_table(written))
        return written == read;
    const spr_format named = spr_format_of_name(run->path);
    const bool has_own_separator = named == SPR_FORMAT_CSV || named == SPR_FORMAT_TSV ||
                                   written == SPR_FORMAT_CSV || written == SPR_FORMAT_TSV;
    return written == SPR_FORMAT_AUTO || written == named || !has_own_separator;
}

static spr_status permute(job *run) {
    settings *chosen = &run->settings;
    if (!chosen->output || !has_permutation(chosen))
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "permute needs --perm and -o");
    TRY(job_choose_device(run, false));
    chosen->read.keep_bytes = chosen->type == SPR_TYPE_AUTO && !chosen->keeps_ids;
    TRY(job_read_either(run, chosen->operands[0]));
    if (chosen->read.keep_bytes && !keeps_format(run))
        job_pass_on_notes(run);
    TRY(job_read_ordering(run));
    TRY(spr_ordering_copy(run->given, run->context, &run->results.ordering, run->error));
    if (keeps_format(run)) {
        TRY(job_move_names(run));
        TRY(job_write_table(run));
    } else if (run->array) {
        TRY(permute_dense(run));
    } else {
        TRY(job_transfer(run));
        TRY(job_permute(run));
        TRY(job_write_permuted(run));
    }
    job_report_shape(run, run->matrix);
    return SPR_OK;
}

const command permute_command = {
    .name = "permute",
    .usage = "A --perm P [--inverse] -o OUT",
    .summary = "Applies or undoes a saved permutation, on a matrix or a vector",
    .example = "y.txt --perm rcm.txt --inverse -o y-original.txt",
    .operands = 1,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_PERMUTATION | FLAGS_SIDE |
                 FLAGS_INVERSE | FLAGS_REPEAT | FLAGS_PERMUTATION_FORM | FLAGS_NAMES,
    .output = MATRIX_OR_ARRAY_FILE,
    .run = permute};
