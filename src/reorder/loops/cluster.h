/* The loops of the method "cluster".
 *
 * A cluster is named by a row. At each level a few clusters are seeds, and the others join a seed
 * that is one or two clusters away. Nothing is contracted: rows probe random entries of their own,
 * and the highest bid wins, which favours the neighbour with the most edges. */
#ifndef SPRI_REORDER_LOOPS_CLUSTER_H
#define SPRI_REORDER_LOOPS_CLUSTER_H

#include "core/atomic.h"
#include "core/loop.h"

enum {
    /* Clusters grow about sixfold a level, so the last have 10^5 rows or more: beyond any cache. */
    SPRI_CLUSTER_LEVELS = 6,
    SPRI_CLUSTERS_TO_A_SEED = 6,
    SPRI_CLUSTER_PROBES = 2,      /* of each row in a round; 4 shrink the borders by under 1% */
    SPRI_CLUSTER_FIRST_LOOK = 48, /* entries of a row, so that a hub costs no more than others */
    SPRI_CLUSTER_KEY_BITS = 5,    /* that tell a cluster from its siblings */
    SPRI_CLUSTER_LEVEL_SHIFT = 61 /* a bid starts with its level, so old ones need no clearing */
};

typedef enum spri_round { SPRI_BID_NEAR, SPRI_BID_FAR, SPRI_JOIN_SEED } spri_round;

typedef struct spri_clustering {
    spri_indices offsets;
    spri_indices cols;
    int64_t rows;
    int name_bits; /* of a row or an entry, at the low end of a bid */
    int key_bits;
    int level;        /* from 1 */
    uint64_t *owners; /* a row that stands for each column, then its key; NULL if square */
    spri_indices clusters;
    uint64_t *near_bids; /* by cluster, and zero at first */
    uint64_t *far_bids;
    uint64_t *keys; /* sorting by them keeps every cluster of every level together */
} spri_clustering;

SPRI_PORTABLE uint64_t spri_cluster_hash(const spri_clustering *in, int64_t item, int use) {
    return spri_mix((uint64_t)item ^ (uint64_t)(in->level * 16 + use + 1) << 56);
}

SPRI_PORTABLE void spri_place_bid(const spri_clustering *in, uint64_t *best, uint64_t hash,
                                  int64_t name) {
    const uint64_t priority = hash >> (64 - SPRI_CLUSTER_LEVEL_SHIFT + in->name_bits);
    const uint64_t bid = (uint64_t)in->level << SPRI_CLUSTER_LEVEL_SHIFT |
                         priority << in->name_bits | (uint64_t)name;
    spri_raise_64(best, bid);
}

/* The name in a bid of this level, or -1. */
SPRI_PORTABLE int64_t spri_winner(const spri_clustering *in, uint64_t bid) {
    const bool is_current = (int)(bid >> SPRI_CLUSTER_LEVEL_SHIFT) == in->level;
    return is_current ? (int64_t)(bid & ((UINT64_C(1) << in->name_bits) - 1)) : -1;
}

SPRI_PORTABLE int64_t spri_row_for(const spri_clustering *in, int64_t col) {
    return in->owners ? (int64_t)in->owners[col] : col;
}

/* The seed that a cluster is, or has joined in the rounds before `round`; or -1. */
SPRI_PORTABLE int64_t spri_seed_of(const spri_clustering *in, int64_t cluster, spri_round round) {
    if ((uint32_t)spri_cluster_hash(in, cluster, 0) % SPRI_CLUSTERS_TO_A_SEED == 0)
        return cluster;
    const int64_t near = round == SPRI_BID_NEAR ? -1 : spri_winner(in, in->near_bids[cluster]);
    return near < 0 && round == SPRI_JOIN_SEED ? spri_winner(in, in->far_bids[cluster]) : near;
}

/* Rows start out with those that have the same highest column by hash. The unknowns of a mesh's
 * node, whose rows have one pattern, therefore never part. */
SPRI_FOR_EACH(start_clusters, spri_clustering, row) {
    const int64_t begin = spri_get(in->offsets, row);
    const int64_t end = spri_get(in->offsets, row + 1);
    const int64_t stride = spri_ceil_div(end - begin, SPRI_CLUSTER_FIRST_LOOK);
    int64_t chosen = -1;
    uint64_t highest = 0;
    for (int64_t k = begin; k < end; k += stride) {
        const uint64_t hash = spri_cluster_hash(in, spri_get(in->cols, k), 1);
        chosen = hash >= highest ? spri_get(in->cols, k) : chosen;
        highest = hash >= highest ? hash : highest;
    }
    spri_set(in->clusters, row, chosen < 0 ? row : spri_row_for(in, chosen));
    in->near_bids[row] = in->far_bids[row] = in->keys[row] = 0;
}

SPRI_PORTABLE void spri_bid(const spri_clustering *in, int64_t row, spri_round round) {
    const int64_t cluster = spri_get(in->clusters, row);
    const int64_t begin = spri_get(in->offsets, row);
    const int64_t length = spri_min(spri_get(in->offsets, row + 1) - begin, UINT32_MAX);
    if (length == 0 || spri_seed_of(in, cluster, round) >= 0)
        return;
    const bool near = round == SPRI_BID_NEAR;
    for (int probe = 0; probe < SPRI_CLUSTER_PROBES; probe++) {
        const uint64_t hash = spri_cluster_hash(in, row, 3 + 2 * probe + near);
        const int64_t k = begin + (int64_t)((uint32_t)hash * (uint64_t)length >> 32);
        const int64_t other = spri_get(in->clusters, spri_row_for(in, spri_get(in->cols, k)));
        const int64_t seed = spri_seed_of(in, other, round);
        if (seed >= 0)
            spri_place_bid(in, (near ? in->near_bids : in->far_bids) + cluster, hash, seed);
    }
}

SPRI_FOR_EACH(bid_near, spri_clustering, row) {
    spri_bid(in, row, SPRI_BID_NEAR);
}

SPRI_FOR_EACH(bid_far, spri_clustering, row) {
    spri_bid(in, row, SPRI_BID_FAR);
}

SPRI_FOR_EACH(join_seeds, spri_clustering, row) {
    const int64_t cluster = spri_get(in->clusters, row);
    const int64_t seed = spri_seed_of(in, cluster, SPRI_JOIN_SEED);
    const int64_t joined = seed < 0 ? cluster : seed;
    spri_set(in->clusters, row, joined);
    const uint64_t tag = spri_cluster_hash(in, cluster, 2) >> (64 - SPRI_CLUSTER_KEY_BITS);
    uint64_t key = in->keys[row] | tag << (in->level - 1) * SPRI_CLUSTER_KEY_BITS;
    if (in->level == SPRI_CLUSTER_LEVELS) { /* its name goes on top; the finest tags may give way */
        const int room = in->key_bits - spri_bits_below(in->rows);
        key = (uint64_t)joined << room | key >> (in->level * SPRI_CLUSTER_KEY_BITS - room);
    }
    in->keys[row] = key;
}

/* In a rectangular matrix, one of a column's entries wins it for its row. */
SPRI_FOR_EACH(claim_columns, spri_clustering, k) {
    spri_place_bid(in, in->owners + spri_get(in->cols, k), spri_cluster_hash(in, k, 0), k);
}

/* An empty column goes with row 0. */
SPRI_FOR_EACH(settle_columns, spri_clustering, col) {
    const int64_t entry = spri_max(spri_winner(in, in->owners[col]), 0);
    in->owners[col] = (uint64_t)spri_lower_bound(in->offsets, 1, in->rows, entry + 1) - 1;
}

SPRI_FOR_EACH(key_columns, spri_clustering, col) {
    in->owners[col] = in->keys[in->owners[col]];
}

#endif
