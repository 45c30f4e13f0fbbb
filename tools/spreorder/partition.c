#include "commands.h"

#include <inttypes.h>

/* The first flag given that only METIS has, or NULL. */
static const char *flag_of_metis(const settings *given) {
    static const char *const NAMES[] = {"recursive", "objective", "random-matching", "iterations",
                                        "tries"};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (is_given(given, NAMES[i]))
            return NAMES[i];
    return NULL;
}

static spr_status check(const settings *given, spr_error *error) {
    const spr_partition_options *options = &given->partition;
    if (!is_given(given, "parts") && !options->most_rows && !options->most_entries &&
        !options->most_columns)
        return FAIL(error, SPR_ERROR_ARGUMENT, "partition needs --parts K");
    if (options->partitioner == SPR_PARTITIONER_KWAY && flag_of_metis(given))
        return FAIL(error, SPR_ERROR_ARGUMENT, "--%s goes with --partitioner metis",
                    flag_of_metis(given));
    return SPR_OK;
}

static spr_status cut(job *run) {
    const settings *chosen = &run->settings;
    results *made = &run->results;
    spr_partition_options options = chosen->partition;
    if (options.partitioner == SPR_PARTITIONER_METIS || flag_of_metis(chosen))
        options.metis = &chosen->reorder;
    if (is_given(chosen, "imbalance"))
        options.imbalance = chosen->reorder.metis_imbalance / 1000.0;
    options.vertex_weights = run->array ? run->array : spr_metadata_vertex_weights(run->metadata);
    options.edge_weights = chosen->edge_weights == UNSAID
                               ? spr_metadata_format(run->metadata) == SPR_FORMAT_METIS
                               : chosen->edge_weights == YES;
    spr_array_free(made->y);
    spr_ordering_free(made->ordering);
    return spr_partition(run->matrix, is_given(chosen, "parts") ? chosen->reorder.kway_parts : 1,
                         &options, &run->policy, &made->y, &made->ordering, &made->quality,
                         run->error);
}

static spr_status partition(job *run) {
    const settings *chosen = &run->settings;
    TRY(job_choose_device(run, false));
    TRY(job_read_matrix(run, chosen->operands[0]));
    if (chosen->vertex_weights)
        TRY(job_read_array(run, chosen->vertex_weights, SPR_TYPE_AUTO, &run->array));
    run->results.quality = (spr_partition_quality)SPR_PARTITION_QUALITY_INIT;
    TRY(job_stage(run, "partition", cut));
    run->settings.write.comments = NULL;
    run->settings.write.vertex_weights = NULL;
    if (chosen->output)
        TRY(job_write_array(run, run->results.y, chosen->output));
    if (chosen->permutation)
        TRY(job_write_permutation(run, false, chosen->permutation));
    const spr_partition_quality *quality = &run->results.quality;
    if (quality->empty_parts > 0) {
        char note[128];
        snprintf(note, sizeof note, "%" PRId64 " of the %" PRId64 " parts are empty",
                 quality->empty_parts, quality->parts);
        job_note(run, "%s: %s", run->path, note);
        report_note(&run->report, run->path, note);
    }
    job_report_shape(run, run->matrix);
    report_count(&run->report, "parts", quality->parts);
    const spr_matrix_view shape = spr_matrix_get_view(run->matrix);
    if (shape.rows == shape.cols)
        report_real(&run->report, "edge_cut", quality->edge_cut, 15);
    else
        report_count(&run->report, "volume", quality->volume);
    report_real(&run->report, "imbalance", quality->imbalance, 4);
    report_count(&run->report, "empty_parts", quality->empty_parts);
    return SPR_OK;
}

const command partition_command = {
    .name = "partition",
    .usage = "A --parts K [-o FILE] [--perm P]",
    .summary = "Cuts the rows into balanced parts; writes one part a line, from 0",
    .example = "mesh.graph --parts 8 -o parts.txt",
    .details = "A METIS graph's own weights are used. --perm saves the ordering by part.",
    .operands = 1,
    .flag_sets = FLAGS_READ | FLAGS_OUTPUT | FLAGS_METIS | FLAGS_PARTITION | FLAGS_SEED |
                 FLAGS_REPEAT | FLAGS_PERMUTATION_FORM | FLAGS_NAMES,
    .output = LIST_FILE,
    .writes_permutation = true,
    .picks_methods = true,
    .check = check,
    .run = partition};
