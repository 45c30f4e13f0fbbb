#include "reorder/nodes.h"

#include "formats/kernels.h"
#include "formats/layouts/bsr.h"
#include "formats/loops/blocks.h"
#include "formats/ordering.h"

int64_t spri_node_size_of(const spr_matrix *bsr) {
    int64_t size = bsr->parameters[SPR_BLOCK_ROWS];
    while (size % bsr->parameters[SPR_BLOCK_COLS] != 0)
        size += bsr->parameters[SPR_BLOCK_ROWS];
    return size;
}

static spr_status find_graph(const spri_call *call, const spr_matrix *a, spri_nodes *nodes) {
    spr_matrix *csr;
    SPRI_TRY(spri_match_pattern(
        call, a, (spri_implementations){"finding nodes", SPRI_TAKES_CSR, SPRI_TAKES_CSR}, &csr));
    spr_status status = SPR_OK;
    if (nodes->height == SPR_DETECT_BLOCKS) {
        status = spri_detect_block_size(csr, &nodes->height, call->error);
        nodes->width = nodes->height;
    }
    if (status == SPR_OK && spri_max(nodes->height, nodes->width) > 1)
        status = spri_find_blocks(csr, nodes->height, nodes->width, &nodes->graph, call->error);
    spr_matrix_free(csr);
    return status;
}

spr_status spri_find_nodes(const spri_call *call, const spr_matrix *a, int64_t block_size,
                           spri_nodes *nodes) {
    *nodes = (spri_nodes){block_size, block_size, NULL};
    if (block_size < SPR_DETECT_BLOCKS)
        return SPRI_FAIL(call->error, SPR_ERROR_ARGUMENT,
                         SPRI_OPTION("block_size") " cannot be %" PRId64, block_size);
    if (block_size == 1 || (block_size == 0 && a->layout != SPR_BSR))
        return SPR_OK;
    if (block_size != 0)
        return find_graph(call, a, nodes);
    nodes->height = a->parameters[SPR_BLOCK_ROWS];
    nodes->width = a->parameters[SPR_BLOCK_COLS];
    if (a->rows == a->cols && nodes->height != nodes->width) { /* both sides must move alike */
        nodes->height = nodes->width = spri_node_size_of(a);
        return find_graph(call, a, nodes);
    }
    const spr_matrix blocks = spri_blocks_of(a);
    return spri_matrix_create(&blocks, &nodes->graph, call->error);
}

static spr_status spread(const spr_ordering *of_nodes, spr_side side, int64_t unknowns,
                         int64_t length, bool wide, spri_buffer *map, spr_error *error) {
    const spri_indices node_map = spri_map_of(of_nodes, side, SPR_OLD_OF_NEW);
    if (!node_map.data)
        return SPR_OK;
    SPRI_TRY(spri_buffer_create(of_nodes->context, length, spri_index_size(wide), map, error));
    return spri_spread_order(
        of_nodes->context, length,
        (spri_spread_order_args){node_map, unknowns, spri_indices_of(map->data, wide)}, error);
}

static spr_status spread_groups(const spr_array *of_nodes, int64_t unknowns, spr_array **groups,
                                spr_error *error) {
    if (!of_nodes)
        return SPR_OK;
    SPRI_TRY(spr_array_copy(of_nodes, spr_array_context(of_nodes), groups, error));
    int64_t *starts = spr_array_data(*groups);
    for (int64_t i = 0; i < spr_array_get_view(of_nodes).rows; i++)
        starts[i] *= unknowns;
    return SPR_OK;
}

static spr_status spread_findings(const spri_nodes *nodes, const spri_findings *of_nodes,
                                  spri_findings **found, spr_error *error) {
    SPRI_TRY(spri_findings_create(found, error));
    SPRI_TRY(spread_groups(of_nodes->groups[0], nodes->height, &(*found)->groups[0], error));
    SPRI_TRY(spread_groups(of_nodes->groups[1], nodes->width, &(*found)->groups[1], error));
    return spread_groups(of_nodes->parents, 1, &(*found)->parents, error);
}

spr_status spri_spread_ordering(const spri_nodes *nodes, const spr_ordering *of_nodes,
                                spr_ordering **ordering, spr_error *error) {
    const int64_t rows = of_nodes->rows.length * nodes->height;
    const int64_t cols = of_nodes->cols.length * nodes->width;
    const bool wide = spri_ordering_is_wide(rows, cols);
    spri_buffer row_map = {0}, col_map = {0};
    spri_findings *found = NULL;
    spr_status status =
        of_nodes->found ? spread_findings(nodes, of_nodes->found, &found, error) : SPR_OK;
    if (status == SPR_OK)
        status = spread(of_nodes, SPR_ROWS, nodes->height, rows, wide, &row_map, error);
    if (rows == cols && spri_sides_are_alike(of_nodes))
        col_map = spri_buffer_share(row_map);
    else if (status == SPR_OK)
        status = spread(of_nodes, SPR_COLUMNS, nodes->width, cols, wide, &col_map, error);
    if (status == SPR_OK)
        status =
            spri_ordering_create(of_nodes->context, rows, row_map, cols, col_map, ordering, error);
    if (status == SPR_OK)
        (*ordering)->found = spri_findings_share(found);
    spri_findings_release(found);
    spri_buffer_release(&col_map);
    spri_buffer_release(&row_map);
    return status;
}
