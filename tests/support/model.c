#include "support/model.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const spr_type MATRIX_TYPES[6] = {SPR_PATTERN, SPR_I64,         SPR_F32,
                                  SPR_F64,     SPR_COMPLEX_F32, SPR_COMPLEX_F64};
const spr_type FLOATING_TYPES[4] = {SPR_F64, SPR_F32, SPR_COMPLEX_F32, SPR_COMPLEX_F64};

static uint64_t random_state;

void seed_random(int seed) {
    random_state = (uint64_t)seed + 1;
}

int64_t random_below(int64_t limit) {
    random_state = random_state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return limit > 0 ? (int64_t)((random_state >> 24) % (uint64_t)limit) : 0;
}

double complex random_value(spr_type type) {
    const double real = (double)(1 + random_below(9)) * (random_below(2) ? 1 : -1);
    const double imag =
        (type == SPR_COMPLEX_F32 || type == SPR_COMPLEX_F64) ? (double)random_below(7) - 3 : 0;
    return type == SPR_PATTERN ? 1 : real + imag * I;
}

double complex *random_values(int64_t count, spr_type type) {
    double complex *values = temporary(count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[i] = random_value(type);
    return values;
}

int64_t *random_permutation(int64_t length) {
    int64_t *map = temporary(length, sizeof *map);
    for (int64_t i = 0; i < length; i++) {
        const int64_t other = random_below(i + 1);
        map[i] = map[other];
        map[other] = i;
    }
    return map;
}

model empty_model(int64_t rows, int64_t cols, int64_t capacity) {
    return (model){rows, cols, 0, temporary(capacity, sizeof(entry))};
}

void add_entry(model *a, int64_t row, int64_t col, double complex value) {
    a->entries[a->count++] = (entry){row, col, value};
}

model random_model(int64_t rows, int64_t cols, int64_t count, spr_type type) {
    model a = empty_model(rows, cols, count);
    for (int64_t k = 0; k < count && rows > 0 && cols > 0; k++) {
        const int64_t row = k % 8 == 0 ? rows / 2 : random_below(rows);
        const int64_t col = k % 8 == 1 ? cols / 3 : random_below(cols);
        add_entry(&a, row % 7 == 5 ? row - 1 : row, col, random_value(type));
    }
    return a;
}

static int compare_entries(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    return a->row != b->row ? (a->row > b->row ? 1 : -1) : (a->col > b->col) - (a->col < b->col);
}

model canonical(model a, spr_type type) {
    model sorted = permuted(a, NULL, NULL);
    qsort(sorted.entries, (size_t)a.count, sizeof(entry), compare_entries);
    sorted.count = 0;
    for (int64_t k = 0; k < a.count; k++) {
        const entry next = sorted.entries[k];
        if (sorted.count == 0 || compare_entries(&next, &sorted.entries[sorted.count - 1]) != 0)
            add_entry(&sorted, next.row, next.col, type == SPR_PATTERN ? 1 : next.value);
        else if (type != SPR_PATTERN)
            sorted.entries[sorted.count - 1].value += next.value;
    }
    return sorted;
}

model transposed(model a) {
    model b = empty_model(a.cols, a.rows, a.count);
    for (int64_t k = 0; k < a.count; k++)
        add_entry(&b, a.entries[k].col, a.entries[k].row, a.entries[k].value);
    return b;
}

model permuted(model a, const int64_t *row_new_of_old, const int64_t *col_new_of_old) {
    model b = empty_model(a.rows, a.cols, a.count);
    for (const entry *at = a.entries; b.count < a.count; at++)
        add_entry(&b, row_new_of_old ? row_new_of_old[at->row] : at->row,
                  col_new_of_old ? col_new_of_old[at->col] : at->col, at->value);
    return b;
}

int64_t bandwidth_of(model a) {
    int64_t widest = 0;
    for (int64_t k = 0; k < a.count; k++)
        if (imaxabs(a.entries[k].row - a.entries[k].col) > widest)
            widest = imaxabs(a.entries[k].row - a.entries[k].col);
    return widest;
}

double half_value(spr_type type, uint16_t bits) {
    const int places = type == SPR_F16 ? 10 : 7, bias = type == SPR_F16 ? 15 : 127;
    const int exponent = (bits & 0x7fff) >> places, fraction = bits & ((1 << places) - 1);
    const double size = exponent == 2 * bias + 1 ? (fraction ? NAN : INFINITY)
                        : exponent == 0          ? ldexp(fraction, 1 - bias - places)
                                        : ldexp(fraction + (1 << places), exponent - bias - places);
    return bits >> 15 ? -size : size;
}

/* Rounds towards 0. */
static uint16_t half_bits(spr_type type, double value) {
    unsigned bits = isnan(value) ? 0x7fff : 0;
    for (unsigned bit = 1U << 14; bit > 0; bit /= 2)
        bits |= half_value(type, (uint16_t)(bits | bit)) <= fabs(value) ? bit : 0;
    return (uint16_t)(bits | (value < 0 ? 0x8000 : 0));
}

static void store(spr_type type, void *values, int64_t at, double complex value) {
    switch (type) {
    case SPR_I32: ((int32_t *)values)[at] = (int32_t)creal(value); break;
    case SPR_I64: ((int64_t *)values)[at] = (int64_t)creal(value); break;
    case SPR_F16:
    case SPR_BF16: ((uint16_t *)values)[at] = half_bits(type, creal(value)); break;
    case SPR_F32: ((float *)values)[at] = (float)creal(value); break;
    case SPR_F64: ((double *)values)[at] = creal(value); break;
    case SPR_COMPLEX_F32: ((float complex *)values)[at] = (float complex)value; break;
    case SPR_COMPLEX_F64: ((double complex *)values)[at] = value; break;
    default: break;
    }
}

static double complex load(spr_type type, const void *values, int64_t at) {
    switch (type) {
    case SPR_I32: return ((const int32_t *)values)[at];
    case SPR_I64: return (double)((const int64_t *)values)[at];
    case SPR_F16:
    case SPR_BF16: return half_value(type, ((const uint16_t *)values)[at]);
    case SPR_F32: return ((const float *)values)[at];
    case SPR_F64: return ((const double *)values)[at];
    case SPR_COMPLEX_F32: return ((const float complex *)values)[at];
    case SPR_COMPLEX_F64: return ((const double complex *)values)[at];
    default: return 1;
    }
}

spr_matrix_view view_of(model a, spr_layout layout, spr_widths widths, spr_type type) {
    const spr_type index = widths == SPR_64_64 ? SPR_I64 : SPR_I32;
    const int64_t lines = layout == SPR_CSR ? a.rows : layout == SPR_CSC ? a.cols : 1;
    int64_t *next = temporary(lines + 1, sizeof *next);
    void *offsets = temporary(lines + 1, sizeof(int64_t));
    void *rows = temporary(a.count, sizeof(int64_t));
    void *cols = temporary(a.count, sizeof(int64_t));
    void *values = temporary(a.count, spr_type_size(type));
    for (int64_t k = 0; k < a.count && layout != SPR_COO; k++)
        next[1 + (layout == SPR_CSR ? a.entries[k].row : a.entries[k].col)]++;
    for (int64_t line = 1; line <= lines; line++) {
        next[line] += next[line - 1];
        store(widths == SPR_32_32 ? SPR_I32 : SPR_I64, offsets, line, (double)next[line]);
    }
    for (int64_t k = 0; k < a.count; k++) {
        const entry item = a.entries[k];
        const int64_t to = next[layout == SPR_CSR ? item.row : layout == SPR_CSC ? item.col : 0]++;
        store(index, rows, to, (double)item.row);
        store(index, cols, to, (double)item.col);
        store(type, values, to, item.value);
    }
    return (spr_matrix_view){layout,  widths,  type, a.rows, a.cols,
                             a.count, offsets, rows, cols,   values};
}

spr_matrix *matrix_of(model a, spr_layout layout, spr_widths widths, spr_type type) {
    spr_matrix *matrix;
    OK(spr_matrix_import(here, view_of(a, layout, widths, type), &matrix, &error));
    return keep_matrix(matrix);
}

spr_matrix *csr_of(model a) {
    return matrix_of(a, SPR_CSR, SPR_32_32, SPR_F64);
}

spr_matrix *converted(const spr_matrix *matrix, spr_layout layout, spr_context *context) {
    spr_matrix *result;
    OK(spr_matrix_convert(matrix, layout, context, NULL, &result, &error));
    return keep_matrix(result);
}

spr_matrix *converted_to(const spr_matrix *matrix, spr_target target) {
    spr_matrix *result;
    OK(spr_matrix_convert_to(matrix, target, here, NULL, &result, &error));
    return keep_matrix(result);
}

static int64_t index_at(const void *array, bool wide, int64_t at) {
    return wide ? ((const int64_t *)array)[at] : ((const int32_t *)array)[at];
}

spr_layout_view layout_view_of(const spr_matrix *matrix) {
    spr_layout_view view = SPR_LAYOUT_VIEW_INIT;
    OK(spr_matrix_get_layout_view(matrix, &view, &error));
    return view;
}

static void read_blocks(const spr_layout_view *v, model *a) {
    const int64_t height = v->parameters[SPR_BLOCK_ROWS], width = v->parameters[SPR_BLOCK_COLS];
    for (int64_t row = 0; row < v->rows; row++)
        for (int64_t block =
                 index_at(v->buffers[SPR_OFFSETS], v->widths != SPR_32_32, row / height);
             block < index_at(v->buffers[SPR_OFFSETS], v->widths != SPR_32_32, row / height + 1);
             block++)
            for (int64_t j = 0; j < width; j++)
                add_entry(
                    a, row,
                    width * index_at(v->buffers[SPR_COL_INDICES], v->widths == SPR_64_64, block) +
                        j,
                    load(v->type, v->buffers[SPR_VALUES],
                         (block * height + row % height) * width + j));
}

static void read_slices(const spr_layout_view *v, model *a) {
    const bool is_sliced = v->layout == SPR_SLICED_ELL;
    const int64_t height = is_sliced ? v->parameters[SPR_SLICE_ROWS] : v->rows;
    for (int64_t row = 0; row < v->rows || (is_sliced && row % height); row++) {
        int64_t begin = 0, end = v->rows * v->parameters[SPR_ELL_WIDTH];
        if (is_sliced) {
            begin = index_at(v->buffers[SPR_OFFSETS], v->widths != SPR_32_32, row / height);
            end = index_at(v->buffers[SPR_OFFSETS], v->widths != SPR_32_32, row / height + 1);
        }
        for (int64_t cell = begin + row % height; cell < end; cell += height) {
            const int64_t col = index_at(v->buffers[SPR_COL_INDICES], v->widths == SPR_64_64, cell);
            const double complex value = load(v->type, v->buffers[SPR_VALUES], cell);
            if (col != -1 || value != 0)
                add_entry(a, row, col, value);
        }
    }
}

static model model_of_padded(const spr_matrix *matrix) {
    const spr_layout_view v =
        layout_view_of(converted(matrix, layout_view_of(matrix).layout, NULL));
    model a = empty_model(v.rows, v.cols, (int64_t)spr_matrix_bytes(matrix));
    (v.layout == SPR_BSR ? read_blocks : read_slices)(&v, &a);
    ck_assert_int_eq(a.count, v.nnz);
    return a;
}

model without_zeros(model a) {
    model kept = empty_model(a.rows, a.cols, a.count);
    for (const entry *e = a.entries; e < a.entries + a.count; e++)
        if (e->value != 0)
            add_entry(&kept, e->row, e->col, e->value);
    return kept;
}

model model_of(const spr_matrix *matrix) {
    if (spr_matrix_get_view(matrix).layout >= SPR_FIRST_OWN_LAYOUT)
        matrix = converted(matrix, SPR_CSR, NULL);
    if (spr_matrix_get_view(matrix).layout >= SPR_BSR)
        return model_of_padded(matrix);
    const spr_matrix_view v =
        spr_matrix_get_view(converted(matrix, spr_matrix_get_view(matrix).layout, NULL));
    const bool csc = v.layout == SPR_CSC;
    const bool wide = v.widths == SPR_64_64;
    model a = empty_model(csc ? v.cols : v.rows, csc ? v.rows : v.cols, v.nnz);
    if (v.offsets)
        ck_assert(index_at(v.offsets, v.widths != SPR_32_32, 0) == 0 &&
                  index_at(v.offsets, v.widths != SPR_32_32, a.rows) == v.nnz);
    for (int64_t k = 0, line = 0; k < v.nnz; k++) {
        while (v.offsets && index_at(v.offsets, v.widths != SPR_32_32, line + 1) <= k)
            line++;
        add_entry(&a, v.offsets ? line : index_at(v.row_indices, wide, k),
                  index_at(csc ? v.row_indices : v.col_indices, wide, k),
                  load(v.type, v.values, k));
        if (k > 0 && compare_entries(&a.entries[k - 1], &a.entries[k]) >= 0)
            ck_abort_msg("entry %" PRId64 " is out of order", k);
    }
    return csc ? canonical(transposed(a), v.type) : a;
}

void assert_same(model found, model expected) {
    ck_assert_int_eq(found.rows, expected.rows);
    ck_assert_int_eq(found.cols, expected.cols);
    ck_assert_int_eq(found.count, expected.count);
    for (int64_t k = 0; k < found.count; k++) {
        const entry a = found.entries[k];
        const entry b = expected.entries[k];
        if (compare_entries(&a, &b) != 0 || a.value != b.value)
            ck_abort_msg("entry %" PRId64 " is (%" PRId64 ",%" PRId64 ") %.17g, not (%" PRId64
                         ",%" PRId64 ") %.17g",
                         k, a.row, a.col, creal(a.value), b.row, b.col, creal(b.value));
    }
}

spr_matrix *generated(const char *family, int64_t extent, bool scramble) {
    spr_generate_options options = SPR_GENERATE_OPTIONS_INIT;
    options.scramble = scramble;
    spr_matrix *matrix;
    OK(spr_generate(here, family, extent, &options, &matrix, &error));
    return keep_matrix(matrix);
}

spr_ordering *ordering_of(int64_t rows, const int64_t *row_new_of_old, int64_t cols,
                          const int64_t *col_new_of_old) {
    const spr_ordering_view view = {SPR_NEW_OF_OLD, SPR_I64,        rows,
                                    cols,           row_new_of_old, col_new_of_old};
    spr_ordering *ordering;
    OK(spr_ordering_import(here, view, &ordering, &error));
    return keep_ordering(ordering);
}

spr_ordering *reordered(const spr_matrix *matrix, const char *method,
                        const spr_reorder_options *options) {
    spr_ordering *ordering;
    OK(spr_reorder(matrix, method, options, NULL, &ordering, &error));
    return keep_ordering(ordering);
}

int64_t *map_of(const spr_ordering *ordering, spr_side side, spr_direction direction) {
    const spr_ordering_view view = spr_ordering_get_view(ordering, direction);
    const int64_t length = side == SPR_ROWS ? view.rows : view.cols;
    int64_t *map = temporary(length, sizeof *map);
    bool *seen = temporary(length, sizeof *seen);
    OK(spr_ordering_export(ordering, side, direction, map, length, &error));
    for (int64_t i = 0; i < length; i++) {
        if (map[i] < 0 || map[i] >= length || seen[map[i]])
            ck_abort_msg("not a permutation, at %" PRId64, i);
        seen[map[i]] = true;
    }
    return map;
}

static int64_t place_of(spr_array_view view, int64_t cell) {
    return view.storage == SPR_ROW_MAJOR ? cell % view.rows * view.cols + cell / view.rows : cell;
}

spr_array *array_of(spr_type type, spr_storage storage, int64_t rows, int64_t cols,
                    const double complex *values) {
    void *data = temporary(rows * cols, spr_type_size(type));
    const spr_array_view view = {type, storage, rows, cols, 0, data};
    for (int64_t cell = 0; cell < rows * cols; cell++)
        store(type, data, place_of(view, cell), values[cell]);
    spr_array *array;
    OK(spr_array_import(here, view, &array, &error));
    return keep_array(array);
}

double complex *values_of(const spr_array *array) {
    const spr_array_view view = spr_array_get_view(array);
    const int64_t cells = view.rows * view.cols;
    void *data = temporary(cells, spr_type_size(view.type));
    double complex *values = temporary(cells, sizeof *values);
    OK(spr_array_export(array, data, (size_t)cells * spr_type_size(view.type), &error));
    for (int64_t cell = 0; cell < cells; cell++)
        values[cell] = load(view.type, data, place_of(view, cell));
    return values;
}

void assert_values(const spr_array *array, const double complex *expected) {
    const spr_array_view view = spr_array_get_view(array);
    const double complex *found = values_of(array);
    for (int64_t cell = 0; cell < view.rows * view.cols; cell++)
        if (found[cell] != expected[cell])
            ck_abort_msg("value %" PRId64 " is %.17g%+gi, not %.17g%+gi", cell, creal(found[cell]),
                         cimag(found[cell]), creal(expected[cell]), cimag(expected[cell]));
}

double complex *product_of(model a, const double complex *x, int64_t columns) {
    double complex *y = temporary(a.rows * columns, sizeof *y);
    for (int64_t c = 0; c < columns; c++)
        for (int64_t k = 0; k < a.count; k++)
            y[c * a.rows + a.entries[k].row] +=
                a.entries[k].value * x[c * a.cols + a.entries[k].col];
    return y;
}

spr_source text_source(const char *text, const char *name) {
    return spr_from_memory(text, strlen(text), name);
}

spr_matrix *read_text(const char *text, const char *name, const spr_read_options *options) {
    spr_matrix *matrix;
    OK(spr_matrix_read(here, text_source(text, name), options, &matrix, &error));
    return keep_matrix(matrix);
}
