/* From a source to a matrix or array: unwrap it, run its format's reader, and deliver. */
#include "core/sized.h"
#include "formats/match.h"
#include "io/reader.h"
#include "io/stream/layers.h"
#include "spreorder/convert.h"

static spr_status check_options(const spr_read_options *options, spr_error *error) {
    SPRI_TRY(spri_check_layout(options->layout, error));
    if (!spr_format_name(options->format) || !spr_symmetry_name(options->symmetry) ||
        (unsigned)options->header > SPR_HEADER_ABSENT)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the format, symmetry or header is unknown");
    if (options->decimal_mark && options->decimal_mark != '.' && options->decimal_mark != ',')
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the decimal mark must be '.' or ','");
    if (options->index_base < -1)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the index base cannot be negative");
    const int64_t *shape = options->shape;
    if ((shape[0] || shape[1]) &&
        (spri_min(shape[0], shape[1]) < 1 || spri_max(shape[0], shape[1]) > INT64_MAX / 64))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("shape") " cannot be %" PRId64 " x %" PRId64, shape[0],
                         shape[1]);
    return SPR_OK;
}

static spr_status read_source(spri_reader *reader, spr_source source) {
    bool is_archive;
    SPRI_TRY(spri_input_open(source, &reader->input, reader->error));
    reader->path = !source.data && reader->input->size > 0 ? source.name : NULL;
    SPRI_TRY(spri_push_decompressors(&reader->input, &is_archive, reader->error));
    if (is_archive)
        SPRI_TRY(spri_push_libarchive(&reader->input, true, reader->error));
    SPRI_TRY(is_archive ? spri_read_archive(reader) : spri_read_plain(reader, source.name));
    reader->found.is_dense = reader->array != NULL;
    return spri_input_drain(reader->input, reader->error);
}

static spr_status begin(spri_reader *reader, spr_context *context, spr_source source,
                        const spr_read_options *options) {
    reader->context = spri_host_of(spri_context_or_default(context));
    reader->options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    reader->found.symmetry = SPR_GENERAL;
    SPRI_TRY(spri_take_options(&reader->options, options, "spr_read_options", reader->error));
    SPRI_TRY(check_options(&reader->options, reader->error));
    reader->progress = (spri_progress){reader->options.progress, reader->options.progress_user};
    SPRI_TRY(read_source(reader, source));
    if (reader->options.keep_type)
        reader->options.type = SPR_TYPE_AUTO;
    return SPR_OK;
}

static spr_status end(spri_reader *reader, spr_source source, spr_status status) {
    spr_metadata *metadata = reader->options.metadata;
    if (status != SPR_OK) {
        spri_error_prefix(reader->error, "%s", source.name);
    } else if (metadata) {
        const spr_metadata old = *metadata;
        *metadata = reader->found;
        reader->found = old;
    }
    spri_discard_result(reader);
    spri_input_close(&reader->input, NULL);
    return status;
}

static spr_status check_dense_size(const spri_reader *reader) {
    const spr_matrix *a = reader->matrix;
    return spri_check_dimension(reader, (double)a->rows * (double)a->cols, a->nnz,
                                "that is its size as a dense array, and ");
}

static spr_status deliver_matrix(spri_reader *reader, spr_context *context, spr_matrix **matrix) {
    spr_read_options *options = &reader->options;
    if (reader->array && options->keep_dense && options->type != SPR_PATTERN)
        options->layout = SPR_DENSE;
    spr_target target = {.layout = options->layout};
    if (target.layout == SPR_BSR)
        memcpy(target.settings, reader->found.block_size, sizeof reader->found.block_size);
    if (reader->array)
        SPRI_TRY(spr_matrix_from_array(reader->array,
                                       target.layout <= SPR_DENSE ? target.layout : SPR_CSR,
                                       reader->context, NULL, &reader->matrix, reader->error));
    else if (options->layout == SPR_DENSE)
        SPRI_TRY(check_dense_size(reader));
    spr_matrix *cast;
    SPRI_TRY(spr_matrix_cast(reader->matrix, options->type, options->widths, &cast, reader->error));
    const spr_status status =
        spr_matrix_convert_to(cast, target, context, NULL, matrix, reader->error);
    spr_matrix_free(cast);
    return status;
}

static spr_status deliver_array(spri_reader *reader, spr_context *context, spr_array **array) {
    if (reader->matrix) {
        SPRI_TRY(check_dense_size(reader));
        SPRI_TRY(spr_matrix_to_array(reader->matrix, SPR_COLUMN_MAJOR, reader->context, NULL,
                                     &reader->array, reader->error));
    }
    spr_array *cast;
    SPRI_TRY(spr_array_cast(reader->array, reader->options.type, &cast, reader->error));
    if (cast->context == spri_context_or_default(context)) {
        *array = cast;
        return SPR_OK;
    }
    const spr_status status = spr_array_copy(cast, context, array, reader->error);
    spr_array_free(cast);
    return status;
}

spr_status spr_matrix_read(spr_context *context, spr_source source, const spr_read_options *options,
                           spr_matrix **matrix, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    SPRI_REQUIRE(source.name, error);
    spri_reader reader = {.error = error};
    spr_status status = begin(&reader, context, source, options);
    if (status == SPR_OK)
        status = deliver_matrix(&reader, context, matrix);
    return end(&reader, source, status);
}

spr_status spr_array_read(spr_context *context, spr_source source, const spr_read_options *options,
                          spr_array **array, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(array, error);
    SPRI_REQUIRE(source.name, error);
    spri_reader reader = {.error = error, .wants_array = true};
    spr_status status = begin(&reader, context, source, options);
    if (status == SPR_OK)
        status = deliver_array(&reader, context, array);
    return end(&reader, source, status);
}
