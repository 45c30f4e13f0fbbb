/* From a matrix or array to a sink: choose the format, and bring the data to its writer. */
#include "core/sized.h"
#include "io/format_names.h"
#include "io/writer.h"
#include "spreorder/convert.h"

static spr_status check_scopes(const spr_write_options *options, bool is_dense, spr_error *error) {
    const unsigned sparse = is_dense ? 0 : ~0U;
    const unsigned from_one = SPRI_IN(MATRIX_MARKET) | SPRI_IN(METIS);
    const bool has_names = options->row_names || options->column_names;
    const spri_option_scope scopes[] = {
        {SPRI_OPTION("index_base"), options->index_base != 0,
         (SPRI_IN_EDGE_LISTS | (options->index_base == 1 ? from_one : 0)) & sparse, "edge lists"},
        {SPRI_OPTION("as_graph"), options->as_graph, SPRI_IN(METIS), "METIS graphs"},
        {SPRI_OPTION("row_names"), options->row_names != NULL, SPRI_IN_EDGE_LISTS | SPRI_IN(TEXT),
         "edge lists and plain text"},
        {SPRI_OPTION("column_names"), options->column_names != NULL, SPRI_IN_EDGE_LISTS & sparse,
         "edge lists"},
        {SPRI_OPTION("wide_indices"), options->wide_indices, SPRI_IN(PETSC), "PETSc's files"},
        {SPRI_OPTION("mat_7_3"), options->mat_7_3, SPRI_IN(MAT), ".mat files"}};
    if (has_names && options->index_base != 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("index_base") " is for numbered vertices, but " SPRI_OPTION(
                             "row_names") " names them");
    const bool is_text = is_dense && spri_is_edge_list(options->format);
    return spri_check_scopes(scopes, SPRI_COUNT(scopes),
                             is_text ? SPR_FORMAT_TEXT : options->format, error);
}

static spr_status settle_options(spr_write_options *options, const spr_write_options *given,
                                 const char *name, bool is_array, spr_error *error) {
    *options = (spr_write_options)SPR_WRITE_OPTIONS_INIT;
    SPRI_TRY(spri_take_options(options, given, "spr_write_options", error));
    if (!spr_format_name(options->format) || !spr_symmetry_name(options->symmetry) ||
        options->index_base < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the format or symmetry is unknown, or the index base negative");
    if (options->format == SPR_FORMAT_AUTO)
        options->format = spr_format_of_name(name);
    if (options->format == SPR_FORMAT_AUTO && !is_array)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the name does not show a format; end it in .mtx, .npz, .csv, .edges or "
                         ".graph, or give " SPRI_OPTION("format"));
    if (options->format == SPR_FORMAT_AUTO)
        options->format = SPR_FORMAT_TEXT;
    if (options->format == SPR_FORMAT_HARWELL_BOEING || options->format == SPR_FORMAT_DIMACS)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, "%s files are only read; write .mtx instead",
                         options->format == SPR_FORMAT_DIMACS ? "DIMACS" : "Harwell-Boeing");
    if (options->symmetry > SPR_GENERAL && options->format != SPR_FORMAT_MATRIX_MARKET)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "only Matrix Market files store one triangle");
    if (options->format == SPR_FORMAT_MAT && options->mat_7_3)
        SPRI_TRY(spri_check_mat_7_3_support(error));
    return check_scopes(options, is_array, error);
}

static spr_status begin(spri_writer *writer, spr_sink sink, const spr_write_options *given,
                        bool is_array) {
    SPRI_TRY(settle_options(&writer->options, given, sink.name, is_array, writer->error));
    return spri_output_open(sink, writer->options.format == SPR_FORMAT_NPZ, &writer->output,
                            writer->error);
}

spr_status spr_write_check(const char *name, const spr_write_options *options, bool is_array,
                           spr_error *error) {
    SPRI_REQUIRE(name, error);
    spr_write_options settled;
    spr_status status = settle_options(&settled, options, name, is_array, error);
    if (status == SPR_OK)
        status = spri_output_check(name, settled.format == SPR_FORMAT_NPZ, error);
    if (status != SPR_OK)
        spri_error_prefix(error, "%s", name);
    return status;
}

static spr_status write_dense(spri_writer *writer, const spr_array *array) {
    switch (writer->options.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_write_matrix_market_array(writer, array);
    case SPR_FORMAT_NPY: return spri_write_npy(writer, array);
    case SPR_FORMAT_MAT: return spri_write_mat_array(writer, array);
    case SPR_FORMAT_PETSC: return spri_write_petsc_array(writer, array);
    default: return spri_write_text_array(writer, array);
    }
}

static spr_status write_sparse(spri_writer *writer, const spr_matrix *a) {
    switch (writer->options.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_write_matrix_market(writer, a);
    case SPR_FORMAT_METIS: return spri_write_metis(writer, a);
    case SPR_FORMAT_NPZ: return spri_write_npz(writer, a);
    case SPR_FORMAT_MAT: return spri_write_mat(writer, a);
    case SPR_FORMAT_PETSC: return spri_write_petsc(writer, a);
    default: return spri_write_edge_list(writer, a);
    }
}

static spr_layout layout_to_write(spr_format format, spr_layout given) {
    switch (format) {
    case SPR_FORMAT_NPY:
    case SPR_FORMAT_TEXT: return SPR_DENSE;
    case SPR_FORMAT_MATRIX_MARKET: return given == SPR_DENSE ? SPR_DENSE : SPR_CSR;
    case SPR_FORMAT_MAT: return given == SPR_DENSE ? SPR_DENSE : SPR_CSC;
    case SPR_FORMAT_NPZ: return given <= SPR_COO || given == SPR_BSR ? given : SPR_CSR;
    default: return SPR_CSR;
    }
}

static spr_status write_matrix(spri_writer *writer, const spr_matrix *matrix) {
    const spr_layout layout = layout_to_write(writer->options.format, matrix->layout);
    spr_array *array = NULL;
    spr_matrix *sparse = NULL;
    spr_status status =
        layout == SPR_DENSE
            ? spr_matrix_to_array(matrix, SPR_ROW_MAJOR, writer->context, NULL, &array,
                                  writer->error)
            : spr_matrix_convert(matrix, layout, writer->context, NULL, &sparse, writer->error);
    if (status == SPR_OK)
        status = array ? write_dense(writer, array) : write_sparse(writer, sparse);
    spr_matrix_free(sparse);
    spr_array_free(array);
    return status;
}

static spr_status write_array(spri_writer *writer, const spr_array *array) {
    const spr_format format = writer->options.format;
    spr_array *copy = NULL, *single = NULL;
    spr_matrix *sparse = NULL;
    spr_status status =
        format == SPR_FORMAT_NPZ || format == SPR_FORMAT_METIS
            ? spr_matrix_from_array(array, SPR_CSR, writer->context, NULL, &sparse, writer->error)
            : spr_array_copy(array, writer->context, &copy, writer->error);
    if (copy && spri_is_half(copy->type)) /* which the formats lack */
        status = spr_array_cast(copy, SPR_F32, &single, writer->error);
    if (status == SPR_OK)
        status = copy ? write_dense(writer, single ? single : copy) : write_sparse(writer, sparse);
    spr_array_free(single);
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
    return spri_writer_end(&writer, sink,
                           status == SPR_OK ? write_matrix(&writer, matrix) : status);
}

spr_status spr_array_write(const spr_array *array, spr_sink sink, const spr_write_options *options,
                           spr_error *error) {
    SPRI_REQUIRE(array, error);
    SPRI_REQUIRE(sink.name, error);
    spri_writer writer = {.context = spri_host_of(array->context), .error = error};
    const spr_status status = begin(&writer, sink, options, true);
    return spri_writer_end(&writer, sink, status == SPR_OK ? write_array(&writer, array) : status);
}

spr_status spr_bytes_write(const void *data, size_t bytes, spr_sink sink, spr_error *error) {
    SPRI_REQUIRE(data, error);
    SPRI_REQUIRE(sink.name, error);
    spri_writer writer = {.error = error};
    const spr_status status = spri_output_open(sink, false, &writer.output, error);
    return spri_writer_end(&writer, sink,
                           status == SPR_OK ? spri_writer_put(&writer, data, bytes, 1) : status);
}
