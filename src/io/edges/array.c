/* Edge lists in a NumPy array: an edge a row, or an edge a column as in PyG's edge_index. */
#include "io/edges/fields.h"
#include "io/edges/graph.h"
#include "io/npy.h"

typedef struct edge_table {
    spr_type type;
    const void *data;
    int64_t edges;
    int64_t edge_stride;
    int64_t field_stride;
    int fields[SPRI_ROLES];
} edge_table;

static int base_of(const spri_reader *reader) {
    return spri_has_base(&reader->options) ? reader->options.index_base : 0;
}

static spr_status lay_out(spri_reader *reader, const spr_array *array, edge_table *table) {
    const spr_read_options *options = &reader->options;
    const spri_dense dense = spri_dense_of(array);
    const bool by_columns = array->rows == 2 && (array->cols > 3 || spri_is_integer(array->type));
    const int64_t count = by_columns ? array->rows : array->cols;
    *table = (edge_table){array->type,
                          dense.data,
                          by_columns ? array->cols : array->rows,
                          by_columns ? dense.col_stride : dense.row_stride,
                          by_columns ? dense.row_stride : dense.col_stride,
                          {1, 2, count == 3 ? 3 : 0}};
    if (options->source_field)
        memcpy(table->fields,
               (int[]){options->source_field, options->target_field, options->weight_field},
               sizeof table->fields);
    if (spri_max(table->fields[0], spri_max(table->fields[1], table->fields[2])) > count ||
        (count > 3 && !options->source_field) || spri_is_complex(array->type))
        return SPRI_FAIL(
            reader->error, SPR_ERROR_PARSE,
            "a %" PRId64 " x %" PRId64 " array of %s is no edge list, which has two "
            "rows, or two or three columns, or those that " SPRI_OPTION("fields") " names",
            array->rows, array->cols, spr_type_name(array->type));
    reader->found.is_partial = count > 2 + (table->fields[SPRI_WEIGHT] > 0);
    if (by_columns && array->cols <= 3)
        return spri_note(reader,
                         "each of the %" PRId64 " columns was read as an edge, as in an "
                         "edge_index, though the rows could be edges too",
                         array->cols);
    return SPR_OK;
}

static spri_value value_at(const edge_table *table, int64_t edge, int role) {
    const int64_t at = edge * table->edge_stride + (table->fields[role] - 1) * table->field_stride;
    if (spri_is_integer(table->type))
        return (spri_value){
            .integer = spri_get(spri_indices_of((void *)table->data, table->type == SPR_I64), at)};
    return (spri_value){.parts = {spri_load_value(table->type, table->data, at).real, 0}};
}

static spr_status take_end(spri_reader *reader, const edge_table *table, int64_t edge, int role,
                           int64_t *end) {
    const spri_value value = value_at(table, edge, role);
    const bool is_integer = spri_is_integer(table->type);
    const double real = is_integer ? (double)value.integer : value.parts[0];
    if (real != trunc(real) || real < base_of(reader) || (!is_integer && real >= 0x1p53))
        return SPRI_FAIL(reader->error, SPR_ERROR_PARSE,
                         "edge %" PRId64
                         ": %.17g is not a vertex id, which is an integer from %d up",
                         edge + 1, real, base_of(reader));
    *end = (is_integer ? value.integer : (int64_t)real) - base_of(reader);
    return SPR_OK;
}

static spr_status build(spri_reader *reader, const spr_array *array, spri_entries *entries) {
    edge_table table;
    SPRI_TRY(lay_out(reader, array, &table));
    const bool is_weighted = table.fields[SPRI_WEIGHT] > 0;
    *entries = spri_entries_of(reader->context,
                               !is_weighted                   ? SPR_PATTERN
                               : spri_is_integer(array->type) ? SPR_I64
                                                              : SPR_F64,
                               true, true);
    entries->expected = table.edges;
    SPRI_TRY(spri_entries_reserve(entries, table.edges, reader->error));
    for (int64_t edge = 0; edge < table.edges; edge++) {
        int64_t source, target;
        SPRI_TRY(take_end(reader, &table, edge, SPRI_SOURCE, &source));
        SPRI_TRY(take_end(reader, &table, edge, SPRI_TARGET, &target));
        SPRI_TRY(spri_entries_push(
            entries, source, target,
            is_weighted ? value_at(&table, edge, SPRI_WEIGHT) : (spri_value){0}, reader->error));
    }
    spri_edges edges = {entries, base_of(reader), SPRI_NO_DECLARATIONS, NULL, false, false};
    return spri_build_graph(reader, &edges);
}

spr_status spri_read_edge_array(spri_reader *reader) {
    SPRI_TRY(spri_check_field_options(&reader->options, reader->error));
    if (reader->options.header != SPR_HEADER_AUTO)
        return SPRI_FAIL(reader->error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("header") " is for tables in text, but this file is npy");
    SPRI_TRY(spri_read_npy(reader));
    spr_array *array = reader->array;
    reader->array = NULL;
    spri_entries entries = {0};
    const spr_status status = build(reader, array, &entries);
    spri_entries_release(&entries);
    spr_array_free(array);
    return status;
}
