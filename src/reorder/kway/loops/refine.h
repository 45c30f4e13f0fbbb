/* Improving a partition in parallel steps, after Gilbert, Madduri, Boman and Rajamanickam's Jet.
 *
 * Each vertex on a border knows its best other block. It is a candidate if going there would lose
 * little, and it applies to go if it gains once all better candidates have gone. A block admits the
 * best applicants, a little past its limit. Other steps, the *evictions*, then move out of the
 * overloaded blocks the vertices that lose least. Both choose from a histogram, and need no sort.
 */
#ifndef SPRI_REORDER_KWAY_LOOPS_REFINE_H
#define SPRI_REORDER_KWAY_LOOPS_REFINE_H

#include "reorder/kway/blocks.h"

#include <math.h>

enum {
    SPRI_GAIN_CLASSES = 5,  /* by powers of four; then comes that of no change */
    SPRI_LOSS_CLASSES = 10, /* by powers of two */
    SPRI_CLASSES = SPRI_GAIN_CLASSES + 1 + SPRI_LOSS_CLASSES,
    SPRI_BLOCK_PROBES = 12, /* by a vertex that is evicted with no neighbour to go to */
    SPRI_FULL_TIE = 64,     /* of a row to a part, by one column */
    SPRI_MARGINS = 4        /* in the slack between a block's due and its limit */
};

/* The bits of a vertex's mood. */
enum { SPRI_IS_WILLING = 1, SPRI_HAS_APPLIED = 2, SPRI_WAS_ON_BORDER = 4 };

/* A block's books for one step, in the weight of the constraint in which it has least room. */
typedef struct spri_ledger {
    int constraint;
    bool is_light;  /* it has under 60% of its due, and would soon be empty if any more left */
    int64_t room;   /* negative if it is overloaded */
    int64_t margin; /* evictions aim for one of room, and other steps may overload it by two */
    int64_t outflow;
    int64_t leaving[SPRI_CLASSES]; /* what could be evicted */
    int64_t arriving[SPRI_CLASSES];
} spri_ledger;

typedef struct spri_flow {
    int64_t room;
    int64_t in;
    int64_t out;
} spri_flow;

typedef struct spri_refinement {
    spri_blocks b;
    bool is_coarse;    /* a block may then pass its due by a mean vertex, whatever its limit */
    double tolerance;  /* the share of its ties to its own block that a candidate may lose */
    double loss_scale; /* puts a mean vertex that loses all its edges in the last class but one */
    bool is_best;      /* the present state, which is therefore kept */
    bool evicts;
    bool evicts_inside; /* and not only from the borders */
    spri_option *options;
    uint32_t *inside; /* the weight of a vertex's edges within its block, and of the others */
    uint32_t *outside;
    uint8_t *moods;
    uint8_t *ranks; /* 1 + the class of an applicant, or 0 */
    int32_t *best;  /* the best partition so far */
    spri_ledger *ledgers;
    spri_flow *flows; /* a row of constraints for each block, if there are several */
    /* Set while it is the volume that is refined, as in volume.h. */
    int64_t rows;
    spri_cell *pins; /* in the place of each column's edges: its parts, with its rows in each */
    int32_t *spans;  /* the number of those parts */
} spri_refinement;

SPRI_FOR_EACH(start_refining, spri_refinement, v) {
    const spri_option none = {SPRI_NO_BLOCK, INT32_MIN};
    in->options[v] = none;
    in->inside[v] = in->outside[v] = in->moods[v] = in->ranks[v] = 0;
}

SPRI_PORTABLE int64_t spri_weight_in(const spri_refinement *in, int64_t v, int32_t block) {
    return spri_weight(&in->b.g, v, in->ledgers[block].constraint);
}

SPRI_PORTABLE int64_t spri_due(const spri_blocks *b, int64_t block, int c) {
    return (int64_t)((double)b->constraints[c].total / (double)b->parts *
                     (double)spri_parts_in(block, b->count, b->parts));
}

SPRI_PORTABLE int64_t spri_room(const spri_refinement *in, int64_t block, int c) {
    const spri_blocks *b = &in->b;
    const int64_t limit = spri_parts_in(block, b->count, b->parts) * b->constraints[c].limit;
    const int64_t coarse_limit = spri_due(b, block, c) + b->constraints[c].total / b->g.size;
    return spri_max(limit, in->is_coarse ? coarse_limit : 0) -
           b->loads[block * b->g.constraints + c];
}

/* With several constraints, all blocks may be overloaded in one or another. A block then takes a
 * vertex whose weights meet more room there than where it is. */
SPRI_PORTABLE bool spri_has_room(const spri_refinement *in, int64_t v, int32_t block) {
    const spri_graph *g = &in->b.g;
    if (g->constraints == 1)
        return in->ledgers[block].room - in->ledgers[block].margin >= spri_weight(g, v, 0);
    const int32_t own = in->b.of[v];
    const int tightest = in->ledgers[own].constraint;
    const spri_flow *there = in->flows + (int64_t)block * g->constraints;
    const spri_flow *here = in->flows + (int64_t)own * g->constraints;
    double relief = 0;
    SPRI_ROLLED
    for (int c = 0; c < g->constraints; c++) {
        const int64_t weight = spri_weight(g, v, c);
        const int64_t more = spri_min(there[c].room - weight, 0) - spri_min(here[c].room, 0);
        relief = fma((double)spri_to_bulk(g, weight, c), (double)spri_to_bulk(g, more, c), relief);
    }
    return relief > 0 && there[tightest].room >= spri_weight(g, v, tightest);
}

SPRI_PORTABLE bool spri_needs_refuge(const spri_refinement *in, int64_t v) {
    if (in->outside[v] == 0 && !(in->evicts_inside && in->inside[v] == 0))
        return false;
    return in->ledgers[in->b.of[v]].room < 0 &&
           (in->options[v].block == SPRI_NO_BLOCK || !spri_has_room(in, v, in->options[v].block));
}

SPRI_PORTABLE int64_t spri_work_if_stale(const spri_refinement *in, int64_t v) {
    return (in->evicts ? spri_needs_refuge(in, v) : in->b.is_stale[v]) ? spri_work_of(&in->b.g, v)
                                                                       : 0;
}

SPRI_PORTABLE void spri_prefetch_blocks(const spri_refinement *in, int64_t v) {
    spri_prefetch_neighbours(&in->b.g, v, in->b.of, sizeof *in->b.of);
}

/* From a tally of the vertex's ties by block, and what each lane found `inside` besides. In an
 * eviction only blocks with room count, which leaves the option stale for other steps. */
SPRI_PORTABLE void spri_keep_option(const spri_refinement *in, int64_t v, uint32_t inside,
                                    const spri_team *team) {
    const int32_t own = in->b.of[v];
    const uint32_t salt = spri_shuffle(v, in->b.seed);
    uint64_t best = 0, sums = (uint64_t)inside << 32; /* inside above outside */
    SPRI_SHARE (team, i, 0, spri_tally_close(team)) {
        const spri_cell tie = spri_tally_take(team, i);
        const uint64_t rated = (uint64_t)tie.sum << 32 | ((uint32_t)tie.key ^ salt);
        sums += tie.key == own ? (uint64_t)tie.sum << 32 : tie.sum;
        if (tie.key != own && (!in->evicts || spri_has_room(in, v, tie.key)))
            best = rated > best ? rated : best;
    }
    best = spri_team_max(team, best);
    sums = (uint64_t)spri_team_sum(team, (int64_t)sums);
    if (team->lane > 0)
        return;
    in->inside[v] = (uint32_t)(sums >> 32);
    in->outside[v] = (uint32_t)sums;
    in->options[v].block = best > 0 ? (int32_t)((uint32_t)best ^ salt) : SPRI_NO_BLOCK;
    in->options[v].gain = (int32_t)((uint32_t)(best >> 32) - in->inside[v]);
    in->moods[v] = (uint8_t)((in->moods[v] & ~SPRI_IS_WILLING) |
                             (in->outside[v] > 0 ? SPRI_WAS_ON_BORDER : 0));
    in->b.is_stale[v] = in->evicts;
}

SPRI_FOR_EACH_TEAM(find_options, spri_refinement, v, spri_work_if_stale, spri_prefetch_blocks) {
    const spri_graph *g = &in->b.g;
    const int32_t own = in->b.of[v];
    uint32_t inside = 0;
    SPRI_SHARE_EDGES (team, k, g, v) {
        const int32_t block = in->b.of[g->neighbours[k]];
        if (block == own)
            inside += spri_edge_weight(g, v, k);
        else
            spri_tally_add(team, block, spri_edge_weight(g, v, k));
    }
    spri_keep_option(in, v, inside, team);
}

/* These sums are of whole numbers, so their order changes nothing. */
enum { SPRI_TWICE_THE_CUT, SPRI_OVERLOAD, SPRI_WEIGHTLESS_BLOCKS, SPRI_VERDICT_SUMS };

SPRI_PORTABLE void spri_open_ledger(const spri_refinement *in, int64_t block, spri_totals *totals) {
    const spri_blocks *b = &in->b;
    spri_ledger *ledger = in->ledgers + block;
    ledger->outflow = 0;
    bool is_weightless = ledger->is_light = true;
    for (int c = 0; c < b->g.constraints; c++) {
        const int64_t load = b->loads[block * b->g.constraints + c];
        const int64_t due = spri_due(b, block, c), limit = load + spri_room(in, block, c);
        if (load > limit)
            totals->sums[SPRI_OVERLOAD] += (double)(spri_to_bulk(&b->g, load - limit, c) + 1);
        if (in->flows) {
            const spri_flow flow = {limit - load, 0, 0};
            in->flows[block * b->g.constraints + c] = flow;
        }
        is_weightless &= load == 0;
        ledger->is_light &= 5 * load <= 3 * due || load == 1;
        if (c == 0 || spri_to_bulk(&b->g, limit - load, c) <
                          spri_to_bulk(&b->g, ledger->room, ledger->constraint)) {
            ledger->constraint = c;
            ledger->room = limit - load;
            ledger->margin = spri_max(limit - due, 0) / SPRI_MARGINS;
        }
    }
    totals->sums[SPRI_WEIGHTLESS_BLOCKS] += is_weightless;
}

SPRI_REDUCE(judge_blocks, spri_refinement, v, SPRI_VERDICT_SUMS, 0) {
    if (in->outside[v] > 0) {
        const int64_t loss = -(int64_t)in->options[v].gain;
        const bool is_willing = (loss <= 0) | (loss < (int64_t)(in->tolerance * in->inside[v]));
        in->moods[v] = (uint8_t)((in->moods[v] & ~SPRI_IS_WILLING) | is_willing);
        totals->sums[SPRI_TWICE_THE_CUT] += in->pins ? 0 : in->outside[v];
    }
    if (in->pins && v >= in->rows)
        totals->sums[SPRI_TWICE_THE_CUT] +=
            2.0 * SPRI_FULL_TIE * (double)spri_max(in->spans[v - in->rows] - 1, 0);
    if (v < in->b.count)
        spri_open_ledger(in, v, totals);
    for (int64_t i = v; i < in->b.count * SPRI_CLASSES; i += in->b.g.size) {
        spri_ledger *ledger = in->ledgers + i / SPRI_CLASSES;
        ledger->leaving[i % SPRI_CLASSES] = ledger->arriving[i % SPRI_CLASSES] = 0;
    }
}

/* By the loss for each unit of bulk. */
SPRI_PORTABLE int spri_class_of(const spri_refinement *in, int64_t loss, int64_t bulk) {
    const double scaled = (double)(loss < 0 ? -loss : loss) * in->loss_scale / (double)(bulk + 1);
    const int bits = spri_bits_below((int64_t)fmin(scaled, (double)(1 << (SPRI_LOSS_CLASSES - 1))));
    return SPRI_GAIN_CLASSES + (loss < 0 ? -1 - bits / 2 : loss > 0 ? 1 + bits : 0);
}

/* The best classes are taken whole, and the next by lot. */
SPRI_PORTABLE bool spri_is_taken(const int64_t *classes, int rank, int64_t wanted, uint32_t lot) {
    for (int i = 0; i < rank; i++)
        wanted -= classes[i];
    return spri_wins(lot, wanted, classes[rank]);
}

SPRI_PORTABLE void spri_apply_to_move(const spri_refinement *in, int64_t v, int rank) {
    const int32_t to = in->options[v].block;
    in->ranks[v] = (uint8_t)(1 + rank);
    spri_add_64(in->ledgers[to].arriving + rank, spri_weight_in(in, v, to));
    for (int64_t c = 0, count = in->b.g.constraints; in->flows && c < count; c++) {
        spri_add_64(&in->flows[to * count + c].in, spri_weight(&in->b.g, v, (int)c));
        spri_add_64(&in->flows[in->b.of[v] * count + c].out, spri_weight(&in->b.g, v, (int)c));
    }
}

/* An overload in several constraints is slow to mend, so a block then admits only what fits in
 * each, and counts on half of its own applicants to leave. */
SPRI_PORTABLE bool spri_is_admitted(const spri_refinement *in, int64_t v, int rank) {
    const int64_t block = in->options[v].block;
    const spri_ledger *to = in->ledgers + block;
    const uint32_t lot = spri_shuffle(v, ~in->b.seed);
    if (!in->flows)
        return spri_is_taken(
            to->arriving, rank,
            to->room + (in->evicts ? -to->margin / 2 : to->outflow + 2 * to->margin), lot);
    bool fits = true;
    for (int c = 0; c < in->b.g.constraints; c++) {
        const spri_flow flow = in->flows[block * in->b.g.constraints + c];
        fits &= spri_weight(&in->b.g, v, c) == 0 ||
                spri_wins(lot, (in->evicts ? spri_max(flow.room, 0) : flow.room) + flow.out / 2,
                          flow.in);
    }
    return fits;
}

SPRI_PORTABLE void spri_apply_if_it_gains(const spri_refinement *in, int64_t v, int64_t gain) {
    const int32_t from = in->b.of[v];
    if (gain < 0 || in->ledgers[from].is_light)
        return;
    spri_add_64(&in->ledgers[from].outflow, spri_weight_in(in, v, from));
    spri_apply_to_move(in, v, spri_class_of(in, -gain, spri_bulk(&in->b.g, v)));
}

/* One that has just applied waits a step, so that no two swap for ever. */
SPRI_PORTABLE bool spri_is_candidate(const spri_refinement *in, int64_t v) {
    return (in->moods[v] & (SPRI_IS_WILLING | SPRI_HAS_APPLIED)) == SPRI_IS_WILLING;
}

SPRI_PORTABLE int64_t spri_work_if_candidate(const spri_refinement *in, int64_t v) {
    return spri_is_candidate(in, v) ? spri_work_of(&in->b.g, v) : 0;
}

SPRI_FOR_EACH_TEAM(confirm_moves, spri_refinement, v, spri_work_if_candidate,
                   SPRI_PREPARE_NOTHING) {
    const spri_graph *g = &in->b.g;
    const spri_option own = in->options[v];
    const int32_t from = in->b.of[v];
    const uint32_t lot = spri_shuffle(v, in->b.seed);
    int64_t gain = 0;
    SPRI_SHARE_EDGES (team, k, g, v) {
        const int32_t u = g->neighbours[k];
        if (!spri_is_candidate(in, u))
            continue;
        const spri_option other = in->options[u];
        if (other.gain > own.gain || (other.gain == own.gain && spri_shuffle(u, in->b.seed) > lot))
            gain += (int64_t)spri_edge_weight(g, v, k) *
                    ((other.block == own.block) - (other.block == from) -
                     (in->b.of[u] == own.block) + (in->b.of[u] == from));
    }
    gain = own.gain + spri_team_sum(team, gain);
    if (team->lane == 0)
        spri_apply_if_it_gains(in, v, gain);
}

SPRI_FOR_EACH(class_losses, spri_refinement, v) {
    if (in->outside[v] == 0 && !in->evicts_inside)
        return;
    spri_ledger *ledger = in->ledgers + in->b.of[v];
    const int64_t weight = spri_weight_in(in, v, in->b.of[v]);
    if (ledger->room >= 0 || weight == 0)
        return;
    const int64_t relief = spri_min(weight, ledger->margin - ledger->room);
    const int rank = spri_class_of(in, -(int64_t)in->options[v].gain,
                                   spri_to_bulk(&in->b.g, relief, ledger->constraint));
    if (rank == SPRI_CLASSES - 1 && !in->evicts_inside) /* any vertex inside would lose less */
        return;
    in->ranks[v] = (uint8_t)(1 + rank);
    spri_add_64(ledger->leaving + rank, weight);
}

/* Draws among a few blocks, by their room. */
SPRI_PORTABLE int32_t spri_find_refuge(const spri_refinement *in, int64_t v, uint32_t lot) {
    int32_t refuge = SPRI_NO_BLOCK;
    int64_t rooms = 0;
    for (int probe = 0; probe < SPRI_BLOCK_PROBES; probe++) {
        const int32_t block = (int32_t)(spri_shuffle(probe, lot) * (uint64_t)in->b.count >> 32);
        const int64_t room =
            spri_has_room(in, v, block) ? spri_max(in->ledgers[block].room, 0) + 1 : 0;
        refuge = spri_wins(spri_shuffle(probe, ~lot), room, rooms += room) ? block : refuge;
    }
    return refuge;
}

SPRI_FOR_EACH(confirm_evictions, spri_refinement, v) {
    const int rank = in->ranks[v] - 1;
    if (rank < 0)
        return;
    in->ranks[v] = 0;
    const spri_ledger *ledger = in->ledgers + in->b.of[v];
    const uint32_t lot = spri_shuffle(v, in->b.seed);
    const int64_t wanted =
        spri_max(ledger->margin - ledger->room, spri_weight_in(in, v, in->b.of[v]));
    if (!spri_is_taken(ledger->leaving, rank, wanted, lot))
        return;
    if (in->options[v].block == SPRI_NO_BLOCK)
        in->options[v].block = spri_find_refuge(in, v, lot);
    if (in->options[v].block != SPRI_NO_BLOCK)
        spri_apply_to_move(in, v, rank);
}

SPRI_PORTABLE void spri_move_vertex(const spri_blocks *b, int64_t v, int32_t to) {
    spri_add_load(b, b->of[v], v, -1);
    spri_add_load(b, to, v, 1);
    b->of[v] = to;
}

SPRI_PORTABLE int64_t spri_work_if_applied(const spri_refinement *in, int64_t v) {
    if (in->is_best)
        in->best[v] = in->b.of[v];
    return in->ranks[v] ? spri_work_of(&in->b.g, v)
                        : !in->evicts && (in->moods[v] & SPRI_HAS_APPLIED);
}

SPRI_FOR_EACH_TEAM(make_moves, spri_refinement, v, spri_work_if_applied, SPRI_PREPARE_NOTHING) {
    const spri_graph *g = &in->b.g;
    const int rank = in->ranks[v] - 1;
    const bool moves = rank >= 0 && spri_is_admitted(in, v, rank);
    spri_team_wait(team);
    if (moves)
        SPRI_SHARE_EDGES (team, k, g, v)
            in->b.is_stale[g->neighbours[k]] = true;
    if (team->lane > 0)
        return;
    in->ranks[v] = 0;
    if (!in->evicts)
        in->moods[v] ^= SPRI_HAS_APPLIED;
    if (moves || in->evicts)
        in->b.is_stale[v] = true;
    if (moves)
        spri_move_vertex(&in->b, v, in->options[v].block);
}

SPRI_FOR_EACH(return_to_best, spri_refinement, v) {
    if (!in->is_best && in->best[v] != in->b.of[v])
        spri_move_vertex(&in->b, v, in->best[v]);
    in->b.is_stale[v] = (in->moods[v] & SPRI_WAS_ON_BORDER) != 0;
}

#endif
