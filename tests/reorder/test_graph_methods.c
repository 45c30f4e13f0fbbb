/* The methods for communities, hubs and fill. */
#include "support/dense_graph.h"

#include <stdlib.h>

#if HAVE_AMD
#include <amd.h>
#include <colamd.h>
#endif
#if HAVE_METIS
#include <metis.h>
#endif

/* Vertex name[i] is in community i / size. Four in five of its edges stay inside. */
TEST(rabbit_recovers_planted_communities, ON_CPU, 4) {
    enum { COMMUNITIES = 40, SIZE = 60, N = COMMUNITIES * SIZE, EDGES = 15 };
    seed_random(_i);
    const int64_t *name = random_permutation(N);
    model a = empty_model(N, N, (int64_t)N * EDGES);
    for (int64_t i = 0; i < (int64_t)N * EDGES; i++)
        add_entry(&a, name[i % N],
                  name[i / N < 3 ? random_below(N) : i % N / SIZE * SIZE + random_below(SIZE)], 1);
    const int64_t *position =
        map_of(reordered(csr_of(a), "rabbit", NULL), SPR_ROWS, SPR_NEW_OF_OLD);
    int64_t community_at[N];
    for (int64_t i = 0; i < N; i++)
        community_at[position[name[i]]] = i / SIZE;
    int64_t together = 0; /* summed over communities: the most members in any run of SIZE places */
    for (int64_t community = 0; community < COMMUNITIES; community++) {
        int64_t most = 0;
        for (int64_t i = 0, inside = 0; i < N; i++) {
            inside +=
                (community_at[i] == community) - (i >= SIZE && community_at[i - SIZE] == community);
            most = inside > most ? inside : most;
        }
        together += most;
    }
    ck_assert_int_ge(together, N * 9 / 10);
}

/* Hub 3 holds the leaf 0, the pair 1-5 and the path 2-4-6-7, in which 4 is then the hub. */
TEST(slashburn_puts_hubs_first_and_spokes_last, EVERYWHERE, 1) {
    const spr_matrix *a = csr_of(
        MODEL(8, 8, {3, 0, 1}, {3, 1, 1}, {3, 2, 1}, {1, 5, 1}, {2, 4, 1}, {4, 6, 1}, {6, 7, 1}));
    ck_assert_mem_eq(map_of(reordered(a, "slashburn", NULL), SPR_ROWS, SPR_OLD_OF_NEW),
                     ((int64_t[]){3, 4, 6, 7, 2, 1, 5, 0}), 8 * sizeof(int64_t));
}

TEST(random_follows_its_seed, ON_CPU, 1) {
    const spr_matrix *a = csr_of(empty_model(3, 3, 0));
    spr_reorder_options options = SPR_REORDER_OPTIONS_INIT;
    int seen[9] = {0};
    for (options.seed = 0; options.seed < 600; options.seed++) {
        const int64_t *map = map_of(reordered(a, "random", &options), SPR_ROWS, SPR_OLD_OF_NEW);
        seen[3 * map[0] + map[1]]++;
    }
    for (int i = 0; i < 9; i++)
        ck_assert(i % 4 == 0 || abs(seen[i] - 100) < 35);
}

/* The order that the library itself gives for a symmetric pattern. */
static const int *order_directly(const char *method, model a) {
    const int n = (int)a.rows;
    int *offsets = temporary(n + 1, sizeof *offsets);
    int *indices = temporary(4 * a.count + 20 * a.rows, sizeof *indices);
    int *order = temporary(2 * a.rows, sizeof *order);
    int count = 0;
    for (const entry *e = a.entries; e < a.entries + a.count; e++) {
        if (e->row != e->col || method[0] == 'c')
            indices[count++] = (int)e->col;
        offsets[e->row + 1] = count;
    }
#if HAVE_AMD
    if (strcmp(method, "amd") == 0)
        ck_assert_int_eq(amd_order(n, offsets, indices, order, NULL, NULL), AMD_OK);
    if (strcmp(method, "colamd") == 0) {
        ck_assert(colamd(n, n, (int)colamd_recommended(count, n, n), indices, offsets, NULL,
                         (int[COLAMD_STATS]){0}));
        return offsets;
    }
#endif
#if HAVE_METIS
    idx_t options[METIS_NOPTIONS];
    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = 1;
    if (strcmp(method, "metis-nd") == 0)
        ck_assert_int_eq(
            METIS_NodeND(&(idx_t){n}, offsets, indices, NULL, options, order, order + n), METIS_OK);
#endif
    return order;
}

static void assert_fill_as_direct(const char *method) {
    const spr_matrix *a = generated("star5", 25, true);
    const model given = model_of(a);
    const int *order = order_directly(method, given);
    int64_t *position = temporary(given.rows, sizeof *position);
    for (int64_t i = 0; i < given.rows; i++)
        position[order[i]] = i;
    spr_matrix *b;
    spr_features features = SPR_FEATURES_INIT;
    OK(spr_matrix_permute(a, reordered(a, method, NULL), SPR_BOTH_SIDES, NULL, &b, &error));
    OK(spr_matrix_analyze(keep_matrix(b), SPR_FEATURE_FILL, NULL, &features, &error));
    ck_assert_int_eq(features.fill, fill_by_elimination(permuted(given, position, position)));
    ck_assert_int_lt(2 * features.fill, fill_by_elimination(given));
}

TEST(amd_fills_as_when_called_directly, EVERYWHERE | NEEDS_AMD, 2) {
    assert_fill_as_direct(_i ? "colamd" : "amd");
}

TEST(metis_fills_as_when_called_directly, EVERYWHERE | NEEDS_METIS, 1) {
    assert_fill_as_direct("metis-nd");
}
