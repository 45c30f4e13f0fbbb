/* From a matrix or array to a sink: choose the format, and bring the data to its writer. */
#include "core/sized.h"
#include "io/names.h"
#include "io/writer.h"
#include "spreorder/convert.h"

spr_status spri_writer_put(spri_writer *writer, const void *data, size_t bytes, double fraction) {
    SPRI_TRY(spri_output_write(&writer->output, data, bytes, writer->error));
    const spri_progress progress = {writer->options.progress, writer->options.progress_user};
    return spri_progress_tell(progress, "writing", fraction, writer->error);
}

static spr_status begin(spri_writer *writer, spr_sink sink, const spr_write_options *given,
                        bool is_array) {
    spr_write_options *options = &writer->options;
    *options = (spr_write_options)SPR_WRITE_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(options, given, "spr_write_options", writer->error));
    if (!spr_format_name(options->format) || !spr_symmetry_name(options->symmetry) ||
        options->index_base < 0)
        return SPRI_FAIL(writer->error, SPR_ERROR_ARGUMENT,
                         "the format or symmetry is unknown, or the index base negative");
    if (options->format == SPR_FORMAT_AUTO)
        options->format = spri_format_of_name(sink.name);
    if (options->format == SPR_FORMAT_AUTO && !is_array)
        return SPRI_FAIL(writer->error, SPR_ERROR_ARGUMENT,
                         "the name does not show a format; end it in .mtx, .npz, .csv, .edges or "
                         ".graph, or give --to");
    if (options->format == SPR_FORMAT_HARWELL_BOEING)
        return SPRI_FAIL(writer->error, SPR_ERROR_UNSUPPORTED,
                         "Harwell-Boeing files are only read; write .mtx instead");
    if (options->symmetry > SPR_GENERAL && options->format != SPR_FORMAT_MATRIX_MARKET)
        return SPRI_FAIL(writer->error, SPR_ERROR_UNSUPPORTED,
                         "only Matrix Market files store one triangle");
    return spri_output_open(sink, options->format == SPR_FORMAT_NPZ, &writer->output,
                            writer->error);
}

static spr_status end(spri_writer *writer, spr_sink sink, spr_status status) {
    if (status == SPR_OK)
        status = spri_writer_put(writer, "", 0, 1);
    status = spri_output_close(&writer->output, status, writer->error);
    if (status != SPR_OK)
        spri_error_prefix(writer->error, "%s", sink.name);
    return status;
}

static spr_status write_dense(spri_writer *writer, const spr_array *array) {
    switch (writer->options.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_write_matrix_market_array(writer, array);
    case SPR_FORMAT_NPY: return spri_write_npy(writer, array);
    default: return spri_write_text_array(writer, array);
    }
}

static spr_status write_sparse(spri_writer *writer, const spr_matrix *a) {
    switch (writer->options.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_write_matrix_market(writer, a);
    case SPR_FORMAT_METIS: return spri_write_metis(writer, a);
    case SPR_FORMAT_NPZ: return spri_write_npz(writer, a);
    default: return spri_write_edge_list(writer, a);
    }
}

static spr_status write_matrix(spri_writer *writer, const spr_matrix *matrix) {
    const spr_format format = writer->options.format;
    spr_array *array = NULL;
    spr_matrix *sparse = NULL;
    spr_status status;
    if (format == SPR_FORMAT_NPY || format == SPR_FORMAT_TEXT ||
        (format == SPR_FORMAT_MATRIX_MARKET && matrix->layout == SPR_DENSE))
        status = spr_matrix_to_array(matrix, SPR_ROW_MAJOR, writer->context, NULL, &array,
                                     writer->error);
    else
        status = spr_matrix_convert(
            matrix,
            format == SPR_FORMAT_NPZ && matrix->layout != SPR_DENSE ? matrix->layout : SPR_CSR,
            writer->context, NULL, &sparse, writer->error);
    if (status == SPR_OK)
        status = array ? write_dense(writer, array) : write_sparse(writer, sparse);
    spr_matrix_free(sparse);
    spr_array_free(array);
    return status;
}

static spr_status write_array(spri_writer *writer, const spr_array *array) {
    const spr_format format = writer->options.format;
    spr_array *copy = NULL;
    spr_matrix *sparse = NULL;
    spr_status status =
        format == SPR_FORMAT_NPZ || format == SPR_FORMAT_METIS
            ? spr_matrix_from_array(array, SPR_CSR, writer->context, NULL, &sparse, writer->error)
            : spr_array_copy(array, writer->context, &copy, writer->error);
    if (status == SPR_OK)
        status = copy ? write_dense(writer, copy) : write_sparse(writer, sparse);
    spr_matrix_free(sparse);
    spr_array_free(copy);
    return status;
}

spr_status spr_matrix_write(const spr_matrix *matrix, spr_sink sink,
                            const spr_write_options *options, spr_error *error) {
    SPRI_REQUIRE(matrix, error);
    SPRI_REQUIRE(sink.name, error);
    spri_writer writer = {.context = spri_host_of(matrix->context), .error = error};
    const spr_status status = begin(&writer, sink, options, false);
    return end(&writer, sink, status == SPR_OK ? write_matrix(&writer, matrix) : status);
}

spr_status spr_array_write(const spr_array *array, spr_sink sink, const spr_write_options *options,
                           spr_error *error) {
    SPRI_REQUIRE(array, error);
    SPRI_REQUIRE(sink.name, error);
    spri_writer writer = {.context = spri_host_of(array->context), .error = error};
    const spr_status status = begin(&writer, sink, options, true);
    return end(&writer, sink, status == SPR_OK ? write_array(&writer, array) : status);
}

spr_status spr_bytes_write(const void *data, size_t bytes, spr_sink sink, spr_error *error) {
    SPRI_REQUIRE(data, error);
    SPRI_REQUIRE(sink.name, error);
    spri_writer writer = {.error = error};
    const spr_status status = spri_output_open(sink, false, &writer.output, error);
    return end(&writer, sink, status == SPR_OK ? spri_writer_put(&writer, data, bytes, 1) : status);
}
