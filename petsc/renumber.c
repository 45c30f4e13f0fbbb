/* Renumbering a distributed matrix: a partition across the ranks, then an ordering within each. */
#include "ordering.h"
#include "process.h"

#include <dlfcn.h>
#include <petsc/private/matimpl.h>

/* Lists both directions of each edge between this rank's nodes and any other node. */
static PetscErrorCode list_edges(Mat matrix, PetscInt block_size, PetscCount *count,
                                 PetscInt **from, PetscInt **to) {
    PetscInt first, end, length;
    const PetscInt *columns;
    MatInfo info;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(matrix, &first, &end));
    PetscCall(MatGetInfo(matrix, MAT_LOCAL, &info));
    PetscCall(PetscMalloc2(2 * (size_t)info.nz_used, from, 2 * (size_t)info.nz_used, to));
    *count = 0;
    for (PetscInt row = first; row < end; row++) {
        PetscCall(MatGetRow(matrix, row, &length, &columns, NULL));
        for (PetscInt k = 0, node = row / block_size, last = -1; k < length; k++) {
            const PetscInt other = columns[k] / block_size;
            if (other != node && other != last) {
                (*from)[*count] = (*to)[*count + 1] = node;
                (*to)[*count] = (*from)[*count + 1] = other;
                *count += 2;
            }
            last = other;
        }
        PetscCall(MatRestoreRow(matrix, row, &length, &columns, NULL));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A node is a block of rows. Partitioners need every edge both ways, and no loops. */
static PetscErrorCode graph_of_nodes(Mat matrix, PetscInt block_size, Mat *graph) {
    PetscInt rows, *from = NULL, *to = NULL;
    PetscCount count = 0;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(matrix, &rows, NULL));
    PetscCall(MatCreate(PetscObjectComm((PetscObject)matrix), graph));
    PetscCall(MatSetSizes(*graph, rows / block_size, rows / block_size, PETSC_DETERMINE,
                          PETSC_DETERMINE));
    PetscCall(MatSetType(*graph, MATAIJ));
    PetscCall(list_edges(matrix, block_size, &count, &from, &to));
    PetscCall(MatSetPreallocationCOO(*graph, count, from, to));
    PetscCall(PetscFree2(from, to));
    PetscCall(MatAssemblyBegin(*graph, MAT_FINAL_ASSEMBLY));
    PetscCall(MatAssemblyEnd(*graph, MAT_FINAL_ASSEMBLY));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Weighing a node by its edges balances the product. Their sum must fit a PetscInt, so the weights
 * are scaled to a small mean. */
static PetscErrorCode weigh_nodes(Mat graph, MatPartitioning partitioner) {
    enum { MEAN_WEIGHT = 8 };
    PetscInt first, end, nodes, degree, *weights;
    MatInfo info;
    PetscFunctionBegin;
    PetscCall(MatGetSize(graph, &nodes, NULL));
    if (nodes > PETSC_MAX_INT / (2 * MEAN_WEIGHT))
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(MatGetInfo(graph, MAT_GLOBAL_SUM, &info));
    const double scale = MEAN_WEIGHT * (double)nodes / (info.nz_used + (double)nodes);
    PetscCall(MatGetOwnershipRange(graph, &first, &end));
    PetscCall(
        PetscMalloc1((size_t)(end - first + 1), &weights)); /* NULL would mean none, on this rank */
    for (PetscInt node = first; node < end; node++) {
        PetscCall(MatGetRow(graph, node, &degree, NULL, NULL));
        weights[node - first] = 1 + (PetscInt)(scale * (double)(degree + 1));
        PetscCall(MatRestoreRow(graph, node, &degree, NULL, NULL));
    }
    PetscCall(MatPartitioningSetVertexWeights(partitioner, weights));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Debian's PETSc with 64-bit indices loads a Scotch with 32-bit ones, which misreads the graph. */
static PetscErrorCode check_scotch(MatPartitioning partitioner) {
    int (*integer_bytes)(void);
    PetscBool is_scotch;
    PetscFunctionBegin;
    *(void **)&integer_bytes = dlsym(RTLD_DEFAULT, "SCOTCH_numSizeof");
    PetscCall(
        PetscObjectTypeCompare((PetscObject)partitioner, MATPARTITIONINGPTSCOTCH, &is_scotch));
    PetscCheck(
        !is_scotch || !integer_bytes || integer_bytes() == sizeof(PetscInt),
        PetscObjectComm((PetscObject)partitioner), PETSC_ERR_LIB,
        "spreorder: this PETSc has %zu-bit indices, but its PT-Scotch does not. Name another "
        "-mat_partitioning_type; `current` keeps each row on its rank",
        CHAR_BIT * sizeof(PetscInt));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Each rank of Scotch 7 starts a thread for every core. In 7.0.3, two of those can enter a
 * collective on one communicator at once, and hang. It reads this variable at each call. */
static PetscErrorCode apply_on_one_thread(MatPartitioning partitioner, IS *owners) {
    static const char name[] = "SCOTCH_PTHREAD_NUMBER";
    const bool is_the_users = getenv(name);
    setenv(name, "1", false);
    const PetscErrorCode code = MatPartitioningApply(partitioner, owners);
    if (!is_the_users)
        unsetenv(name);
    return code;
}

/* Gives the nodes that this rank is to own, in rising order. */
static PetscErrorCode deal_nodes(Mat graph, IS *mine) {
    MPI_Comm comm = PetscObjectComm((PetscObject)graph);
    MatPartitioning partitioner;
    PetscMPIInt size;
    PetscInt first, end;
    MatInfo info;
    IS owners;
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_size(comm, &size));
    PetscCall(MatGetInfo(graph, MAT_GLOBAL_SUM, &info));
    if (size == 1 || info.nz_used == 0) { /* there is nothing to exchange */
        PetscCall(MatGetOwnershipRange(graph, &first, &end));
        PetscCall(ISCreateStride(comm, end - first, first, 1, mine));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(MatPartitioningCreate(comm, &partitioner));
    PetscCall(MatPartitioningSetAdjacency(partitioner, graph));
#ifdef PETSC_HAVE_PTSCOTCH
    PetscCall(MatPartitioningSetType(partitioner, MATPARTITIONINGPTSCOTCH));
#endif
    PetscCall(MatPartitioningSetFromOptions(partitioner));
    PetscCall(check_scotch(partitioner));
    PetscCall(weigh_nodes(graph, partitioner));
    PetscCall(apply_on_one_thread(partitioner, &owners));
    PetscCall(ISBuildTwoSided(owners, NULL, mine));
    PetscCall(ISSort(*mine));
    PetscCall(ISDestroy(&owners));
    PetscCall(MatPartitioningDestroy(&partitioner));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Gives the rows of this rank's nodes, in the order that `method` finds for them. */
static PetscErrorCode order_nodes(Mat graph, IS mine, const char *method, PetscInt block_size,
                                  IS *old_of_new, spr_error *outcome) {
    Mat *own;
    IS order, unused;
    const PetscInt *nodes, *places;
    PetscInt count = 0, *ordered;
    PetscFunctionBegin;
    PetscCall(MatCreateSubMatrices(graph, 1, &mine, &mine, MAT_INITIAL_MATRIX, &own));
    PetscCall(sprp_order(own[0], method, PETSC_FALSE, &order, &unused, outcome));
    PetscCall(MatDestroySubMatrices(1, &own));
    if (order)
        PetscCall(ISGetLocalSize(order, &count));
    PetscCall(PetscMalloc1(count, &ordered));
    if (order) {
        PetscCall(ISGetIndices(mine, &nodes));
        PetscCall(ISGetIndices(order, &places));
        for (PetscInt i = 0; i < count; i++)
            ordered[i] = nodes[places[i]];
        PetscCall(ISRestoreIndices(order, &places));
        PetscCall(ISRestoreIndices(mine, &nodes));
    }
    PetscCall(ISDestroy(&order));
    PetscCall(ISDestroy(&unused));
    PetscCall(ISCreateBlock(PetscObjectComm((PetscObject)graph), block_size, count, ordered,
                            PETSC_OWN_POINTER, old_of_new));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode find_numbering(Mat matrix, const char *method, IS *old_of_new) {
    PetscInt row_block, col_block;
    Mat graph;
    IS mine;
    spr_error outcome = {0};
    PetscFunctionBegin;
    PetscCall(MatGetBlockSizes(matrix, &row_block, &col_block));
    const PetscInt block_size = row_block == col_block ? row_block : 1;
    PetscCall(graph_of_nodes(matrix, block_size, &graph));
    PetscCall(deal_nodes(graph, &mine));
    PetscCall(order_nodes(graph, mine, method, block_size, old_of_new, &outcome));
    PetscCall(ISDestroy(&mine));
    PetscCall(MatDestroy(&graph));
    PetscCall(sprp_raise_together(PetscObjectComm((PetscObject)matrix), &outcome));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode carry_space(Mat from, PetscErrorCode (*get)(Mat, MatNullSpace *),
                                  VecScatter scatter, Mat to,
                                  PetscErrorCode (*set)(Mat, MatNullSpace)) {
    MatNullSpace space;
    PetscBool has_constant;
    PetscInt count;
    const Vec *old;
    Vec *moved;
    PetscFunctionBegin;
    PetscCall(get(from, &space));
    if (!space)
        PetscFunctionReturn(PETSC_SUCCESS);
    PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &old));
    PetscCall(PetscMalloc1(count, &moved));
    for (PetscInt i = 0; i < count; i++) {
        PetscCall(MatCreateVecs(to, &moved[i], NULL));
        PetscCall(VecScatterBegin(scatter, old[i], moved[i], INSERT_VALUES, SCATTER_FORWARD));
        PetscCall(VecScatterEnd(scatter, old[i], moved[i], INSERT_VALUES, SCATTER_FORWARD));
    }
    PetscCall(
        MatNullSpaceCreate(PetscObjectComm((PetscObject)to), has_constant, count, moved, &space));
    PetscCall(set(to, space));
    PetscCall(MatNullSpaceDestroy(&space));
    for (PetscInt i = 0; i < count; i++)
        PetscCall(VecDestroy(&moved[i]));
    PetscCall(PetscFree(moved));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode check(Mat matrix, const char *method) {
    MPI_Comm comm;
    PetscBool is_aij, is_assembled, is_square;
    spr_method_facts facts = SPR_METHOD_FACTS_INIT;
    spr_error outcome = {0};
    PetscFunctionBegin;
    PetscCall(PetscObjectGetComm((PetscObject)matrix, &comm));
    PetscCall(
        PetscObjectBaseTypeCompareAny((PetscObject)matrix, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    PetscCheck(is_aij, comm, PETSC_ERR_SUP, "spr_petsc_renumber needs an AIJ matrix");
    PetscCall(MatAssembled(matrix, &is_assembled));
    PetscCheck(is_assembled, comm, PETSC_ERR_ARG_WRONGSTATE, "The matrix is not assembled");
    PetscCall(MatHasCongruentLayouts(matrix, &is_square));
    PetscCheck(is_square, comm, PETSC_ERR_ARG_SIZ,
               "spr_petsc_renumber needs a square matrix, with rows and columns distributed alike");
    PetscCheck(sprp_is_symmetric_method(method), comm, PETSC_ERR_ARG_WRONG,
               "%s moves rows and columns differently, so it cannot renumber", method);
    const MatNullSpace spaces[] = {matrix->nullsp, matrix->transnullsp, matrix->nearnullsp};
    for (size_t i = 0; i < PETSC_STATIC_ARRAY_LENGTH(spaces); i++)
        PetscCheck(!spaces[i] || !spaces[i]->remove, comm, PETSC_ERR_SUP,
                   "A null space's function knows only the old numbering; set that null space on "
                   "the renumbered matrix instead");
    spr_method_describe(method, &facts, &outcome);
    PetscCall(sprp_raise_together(comm, &outcome));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode spr_petsc_renumber(Mat matrix, const char *method, Mat *renumbered,
                                  VecScatter *scatter, IS *old_of_new) {
    IS map;
    Vec old, moved;
    PetscFunctionBegin;
    PetscCheck(matrix && renumbered && scatter, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL,
               "spr_petsc_renumber needs `matrix`, `renumbered` and `scatter`");
    method = method ? method : "rcm";
    PetscCall(check(matrix, method));
    PetscCall(find_numbering(matrix, method, &map));
    PetscCall(MatCreateSubMatrix(matrix, map, map, MAT_INITIAL_MATRIX, renumbered));
    PetscCall(MatPropagateSymmetryOptions(matrix, *renumbered));
    PetscCall(MatCreateVecs(matrix, &old, NULL));
    PetscCall(MatCreateVecs(*renumbered, &moved, NULL));
    PetscCall(VecScatterCreate(old, map, moved, NULL, scatter));
    PetscCall(VecDestroy(&old));
    PetscCall(VecDestroy(&moved));
    PetscCall(carry_space(matrix, MatGetNullSpace, *scatter, *renumbered, MatSetNullSpace));
    PetscCall(carry_space(matrix, MatGetTransposeNullSpace, *scatter, *renumbered,
                          MatSetTransposeNullSpace));
    PetscCall(carry_space(matrix, MatGetNearNullSpace, *scatter, *renumbered, MatSetNearNullSpace));
    if (old_of_new)
        *old_of_new = map;
    else
        PetscCall(ISDestroy(&map));
    PetscFunctionReturn(PETSC_SUCCESS);
}
