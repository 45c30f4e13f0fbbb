#include "fuzz/targets.h"

#include <mmio.h>
#include <spreorder/spreorder.h>

#include <stdlib.h>
#include <string.h>

/* "auto" covers detection, compression and archives. */
static const struct {
    const char *name;
    spr_format format;
} READERS[] = {{"auto", SPR_FORMAT_AUTO},
               {"mtx", SPR_FORMAT_MATRIX_MARKET},
               {"edges", SPR_FORMAT_EDGE_LIST},
               {"metis", SPR_FORMAT_METIS},
               {"hb", SPR_FORMAT_HARWELL_BOEING},
               {"npz", SPR_FORMAT_NPZ},
               {"npy", SPR_FORMAT_NPY},
               {"text", SPR_FORMAT_TEXT},
               {"petsc", SPR_FORMAT_PETSC},
               {"dimacs", SPR_FORMAT_DIMACS},
               {"mat", SPR_FORMAT_MAT}};
enum { MMIO = sizeof READERS / sizeof *READERS, MEMORY_LIMIT = 16 << 20 };

const char *fuzz_target_name(int index) {
    return index < MMIO ? READERS[index].name : index == MMIO ? "mmio" : NULL;
}

/* What was read must be a valid matrix that survives being written and read again. */
static const char *check_round_trip(const spr_matrix *matrix) {
    const spr_matrix_view a = spr_matrix_get_view(matrix);
    spr_read_options again = SPR_READ_OPTIONS_INIT;
    again.max_dimension = a.rows + a.cols + 1;
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    spr_matrix *checked = NULL;
    spr_matrix *copy = NULL;
    const bool written =
        stream && spr_matrix_write(matrix, spr_to_stream(stream, "a.mtx"), NULL, NULL) == SPR_OK;
    if (stream)
        fclose(stream);
    const bool is_valid = spr_matrix_borrow(NULL, a, &checked, NULL) == SPR_OK &&
                          spr_matrix_get_view(checked).nnz == a.nnz;
    if (written)
        spr_matrix_read(NULL, spr_from_memory(text, length, "a.mtx"), &again, &copy, NULL);
    const spr_matrix_view b = spr_matrix_get_view(copy);
    const bool survives = copy && a.rows == b.rows && a.cols == b.cols && a.nnz == b.nnz;
    spr_matrix_free(copy);
    spr_matrix_free(checked);
    free(text);
    return !is_valid   ? "gave an invalid matrix"
           : !survives ? "gave a matrix that does not survive writing"
                       : NULL;
}

static void vary_edge_options(spr_read_options *options, size_t size) {
    options->compact = size % 3 == 1;
    options->symmetrize = size % 4 == 1;
    options->count_repeats = size % 23 == 1;
    if (size % 29 == 1)
        options->shape[0] = options->shape[1] = 9;
    if (size % 19 == 1) {
        options->source_field = 3;
        options->target_field = 1;
        options->weight_field = 2;
    }
}

/* The input's size picks the options, so that a saved input replays as it ran. A format gets only
 * those that it takes, as any other is refused before the parser runs. */
static spr_read_options options_for(spr_format format, size_t size) {
    spr_read_options options = SPR_READ_OPTIONS_INIT;
    options.format = format;
    options.type = size % 5 == 1 ? SPR_F32 : size % 11 == 1 ? SPR_I64 : SPR_TYPE_AUTO;
    options.decimal_mark = size % 13 == 1 ? ',' : 0;
    if (format == SPR_FORMAT_EDGE_LIST)
        vary_edge_options(&options, size);
    if ((format == SPR_FORMAT_EDGE_LIST || format == SPR_FORMAT_TEXT) &&
        size % 7 <= SPR_HEADER_ABSENT)
        options.header = (spr_header)(size % 7);
    const bool holds_triangles = format != SPR_FORMAT_METIS && format != SPR_FORMAT_DIMACS &&
                                 format != SPR_FORMAT_NPY && format != SPR_FORMAT_TEXT;
    if (holds_triangles && size % 17 <= SPR_HERMITIAN)
        options.symmetry = (spr_symmetry)(size % 17);
    if ((format == SPR_FORMAT_PETSC || format == SPR_FORMAT_HARWELL_BOEING ||
         format == SPR_FORMAT_MAT) &&
        size % 3 == 1)
        options.member = "*_b";
    return options;
}

static const char *fuzz_reader(spr_format format, const void *data, size_t size) {
    const spr_cpu_options limited = {
        .size = sizeof limited, .threads = 1, .memory_limit = MEMORY_LIMIT};
    spr_context *context;
    if (spr_context_create_cpu(&limited, &context, NULL) != SPR_OK)
        return "had no context";
    const spr_read_options options = options_for(format, size);
    spr_error error = {0};
    spr_matrix *matrix;
    const char *fault = spr_matrix_read(context, spr_from_memory(data, size, "input"), &options,
                                        &matrix, &error) == SPR_OK
                            ? check_round_trip(matrix)
                        : matrix || !error.message[0] ? "failed without a message"
                                                      : NULL;
    spr_matrix_free(matrix);
    if (!fault && spr_context_bytes_in_use(context) > 0)
        fault = "leaked";
    spr_context_free(context);
    return fault;
}

static const char *fuzz_mmio(const void *data, size_t size) {
    enum { MOST_ENTRIES = 64 };
    FILE *stream = size > 0 ? fmemopen((void *)data, size, "r") : NULL;
    if (!stream)
        return NULL;
    MM_typecode code;
    int rows = 0, cols = 0, entries = 0, is[MOST_ENTRIES], js[MOST_ENTRIES];
    double values[2 * MOST_ENTRIES];
    int failure = mm_read_banner(stream, &code);
    if (!failure) {
        free(mm_typecode_to_str(code));
        failure = mm_is_dense(code) ? mm_read_mtx_array_size(stream, &rows, &cols)
                                    : mm_read_mtx_crd_size(stream, &rows, &cols, &entries);
    }
    if (!failure && entries >= 0 && entries <= MOST_ENTRIES)
        mm_read_mtx_crd_data(stream, rows, cols, entries, is, js, values, code);
    fclose(stream);
    return !failure && (rows < 0 || cols < 0 || entries < 0) ? "gave a negative size" : NULL;
}

const char *fuzz(int target, const void *data, size_t size) {
    return target == MMIO ? fuzz_mmio(data, size) : fuzz_reader(READERS[target].format, data, size);
}
