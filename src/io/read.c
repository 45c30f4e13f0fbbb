/* From a source to a matrix or array: unwrap it, run its format's reader, and deliver. */
#include "formats/match.h"
#include "io/reader.h"
#include "io/stream/layers.h"
#include "spreorder/convert.h"

enum { MAX_NAME = 256, MAX_LISTING = 512 };

static spr_status read_plain(spri_reader *reader, const char *name) {
    SPRI_TRY(spri_detect_format(reader, name, &reader->found.format));
    switch (reader->found.format) {
    case SPR_FORMAT_MATRIX_MARKET: return spri_read_matrix_market(reader);
    case SPR_FORMAT_METIS: return spri_read_metis(reader);
    case SPR_FORMAT_HARWELL_BOEING: return spri_read_harwell_boeing(reader);
    case SPR_FORMAT_NPY: return spri_read_npy(reader);
    case SPR_FORMAT_TEXT: return spri_read_text_array(reader);
    default: return spri_read_edge_list(reader);
    }
}

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool has_stem(const char *base, const char *stem, size_t length) {
    return strncmp(base, stem, length) == 0 && (base[length] == '.' || base[length] == 0);
}

/* The collection's bundles hold NAME/NAME.mtx among others such as NAME/NAME_b.mtx. */
static bool is_main_member(const char *path) {
    const char *base = base_name(path);
    if (base == path)
        return false;
    const char *folder = base - 1;
    while (folder > path && folder[-1] != '/')
        folder--;
    return has_stem(base, folder, (size_t)(base - 1 - folder));
}

/* By its path or its stem, of which a leading * stands for any start. */
static bool is_wanted(const char *path, const char *wanted) {
    const char *base = base_name(path);
    for (const char *at = base; wanted[0] == '*' && base[0] != '.' && *at; at++)
        if (has_stem(at, wanted + 1, strlen(wanted + 1)))
            return true;
    return strcmp(path, wanted) == 0 || has_stem(base, wanted, strlen(wanted));
}

static bool is_candidate(const char *path) {
    const char *base = base_name(path);
    return base[0] != '.' && spri_format_of_name(base) != SPR_FORMAT_AUTO &&
           strncasecmp(base, "readme", 6) != 0 && strncasecmp(base, "license", 7) != 0;
}

static void discard_result(spri_reader *reader) {
    spr_matrix_free(reader->matrix);
    spr_array_free(reader->array);
    reader->matrix = NULL;
    reader->array = NULL;
    spri_metadata_clear(&reader->found);
    reader->found.symmetry = SPR_GENERAL;
}

static spr_status read_member(spri_reader *reader, const char *path) {
    char name[MAX_NAME];
    snprintf(name, sizeof name, "%s", path);
    discard_result(reader);
    spri_input *archive = reader->input;
    bool is_archive;
    spr_status status = spri_push_decompressors(&reader->input, &is_archive, reader->error);
    if (status == SPR_OK)
        status = read_plain(reader, name);
    spri_input_close(&reader->input, archive);
    if (status != SPR_OK)
        spri_error_prefix(reader->error, "%s", name);
    return status;
}

/* An archive may be a pipe, so there is one pass. The first candidate is read in case it proves to
 * be the only one. */
static spr_status read_archive(spri_reader *reader) {
    const char *wanted = reader->options.member;
    char listing[MAX_LISTING] = "";
    int candidates = 0;
    spr_status first = SPR_OK;
    for (bool at_start = true;; at_start = false) {
        const char *path;
        SPRI_TRY(spri_next_member(reader->input, &path, reader->error));
        if (!path)
            break;
        const char *base = base_name(path);
        if (at_start && !wanted && base == path && spri_format_of_name(path) == SPR_FORMAT_NPY)
            return spri_read_npz(reader, path);
        if (wanted ? is_wanted(path, wanted) : is_candidate(path) && is_main_member(path))
            return read_member(reader, path);
        const size_t used = strlen(listing);
        snprintf(listing + used, sizeof listing - used, "%s%s", used ? ", " : "", base);
        if (!wanted && is_candidate(path) && candidates++ == 0)
            first = read_member(reader, path);
        if (first == SPR_ERROR_CANCELLED)
            return first;
    }
    if (candidates == 1)
        return first;
    if (wanted)
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE, "the archive has no member '%s', only: %s",
                         wanted, listing);
    return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                     "the archive has no one main matrix; --member chooses among: %s", listing);
}

static spr_status check_options(const spr_read_options *options, spr_error *error) {
    SPRI_TRY(spri_check_layout(options->layout, error));
    if (!spr_format_name(options->format) || !spr_symmetry_name(options->symmetry) ||
        (unsigned)options->header > SPR_HEADER_ABSENT)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the format, symmetry or header is unknown");
    if (options->decimal_mark && options->decimal_mark != '.' && options->decimal_mark != ',')
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the decimal mark must be '.' or ','");
    if (options->index_base < 0)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "the index base cannot be negative");
    return SPR_OK;
}

static spr_status read_source(spri_reader *reader, spr_source source) {
    bool is_archive;
    SPRI_TRY(spri_input_open(source, &reader->input, reader->error));
    SPRI_TRY(spri_push_decompressors(&reader->input, &is_archive, reader->error));
    if (!is_archive && reader->options.member)
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         "not an archive, so it has no member '%s'", reader->options.member);
    if (is_archive)
        SPRI_TRY(spri_push_libarchive(&reader->input, true, reader->error));
    SPRI_TRY(is_archive ? read_archive(reader) : read_plain(reader, source.name));
    reader->found.is_dense = reader->array != NULL;
    const spr_format format = reader->found.format;
    const spr_read_options *options = &reader->options;
    if ((options->index_base || options->compact || options->symmetrize) &&
        format != SPR_FORMAT_EDGE_LIST && format != SPR_FORMAT_CSV && format != SPR_FORMAT_TSV)
        return SPRI_FAIL(
            reader->error, SPR_ERROR_ARGUMENT,
            "--base, --compact and --symmetrize are for edge lists, but this file is %s",
            spr_format_name(format));
    return spri_input_drain(reader->input, reader->error);
}

static spr_status begin(spri_reader *reader, spr_context *context, spr_source source,
                        const spr_read_options *options) {
    reader->context = spri_host_of(spri_context_or_default(context));
    reader->options = (spr_read_options)SPR_READ_OPTIONS_INIT;
    reader->found.symmetry = SPR_GENERAL;
    SPRI_TRY(spri_read_options(&reader->options, options, "spr_read_options", reader->error));
    SPRI_TRY(check_options(&reader->options, reader->error));
    reader->progress = (spri_progress){reader->options.progress, reader->options.progress_user};
    return read_source(reader, source);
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
    discard_result(reader);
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
    if (reader->array)
        SPRI_TRY(spr_matrix_from_array(reader->array, options->layout, reader->context, NULL,
                                       &reader->matrix, reader->error));
    else if (options->layout == SPR_DENSE)
        SPRI_TRY(check_dense_size(reader));
    spr_matrix *cast;
    SPRI_TRY(spr_matrix_cast(reader->matrix, options->type, options->widths, &cast, reader->error));
    const spr_status status =
        spr_matrix_convert(cast, options->layout, context, NULL, matrix, reader->error);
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
