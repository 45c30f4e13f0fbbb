/* What the parallel steps leave undone, mostly where a part has only a few vertices: a serial pass
 * on the host, which needs no edges. Balancing weights exactly is bin packing, so it is a search
 * that can miss. With equal weights it always succeeds. */
#include "formats/host/sort.h"
#include "reorder/kway/blocks.h"

#include <math.h>

/* A vertex of an overloaded part looks at so many others to swap with. The search gives up at so
 * many dead ends, or after about a tenth of a second's looks and a few more for each vertex. */
enum { PARTNERS = 256, DEAD_ENDS = 100, LOOKS = 1 << 22, LOOKS_TO_A_VERTEX = 32 };

typedef struct repair {
    spri_blocks b; /* on the host, with only the counted vertices */
    const spri_option *options;
    const spri_keyed *order; /* the heaviest class first, and in it those that would lose most */
    int32_t *waiting;        /* for a place; later, the best parts so far */
    int64_t *blames;         /* the dead ends at which a part was overloaded */
    int32_t *tree;           /* a tournament of the parts, which the emptiest wins */
} repair;

static int64_t load_of(const repair *self, int64_t part, int c) {
    return self->b.loads[part * self->b.g.constraints + c];
}

static bool fits(const repair *self, int64_t v, int64_t part) {
    bool has_room = part != SPRI_NO_BLOCK;
    for (int c = 0; has_room && c < self->b.g.constraints; c++)
        has_room = spri_weight(&self->b.g, v, c) <=
                   spri_max(self->b.constraints[c].limit - load_of(self, part, c), 0);
    return has_room;
}

static double fullness(const repair *self, int64_t part) {
    double most = 0;
    for (int c = 0; c < self->b.g.constraints; c++)
        most = fmax(most, (double)load_of(self, part, c) / (double)self->b.constraints[c].limit);
    return most;
}

static void play(const repair *self, int64_t node) {
    const int32_t *pair = self->tree + 2 * node;
    self->tree[node] = pair[fullness(self, pair[1]) < fullness(self, pair[0])];
}

static void place(const repair *self, int64_t v, int32_t part) {
    self->b.of[v] = part;
    spri_add_load(&self->b, part, v, 1);
}

static void place_the_waiting(const repair *self, int64_t count) {
    const int64_t parts = self->b.parts;
    for (int64_t node = parts - 1; node > 0 && count > 0; node--)
        play(self, node);
    for (int64_t i = 0; i < count; i++) {
        const int32_t v = self->waiting[i], wish = self->options[v].block;
        place(self, v, fits(self, v, wish) ? wish : self->tree[1]);
        for (int64_t node = (parts + self->b.of[v]) / 2; node > 0; node /= 2)
            play(self, node);
    }
}

/* Fills the parts anew, class by class. A vertex stays where it was if it fits there. */
static void deal(const repair *self) {
    int64_t count = 0;
    for (int64_t i = 0; i < self->b.g.size; i++) {
        const int64_t v = self->order[i].item;
        if (fits(self, v, self->b.of[v]))
            place(self, v, self->b.of[v]);
        else
            self->waiting[count++] = (int32_t)v;
        if (i + 1 == self->b.g.size || self->order[i + 1].key >> 32 != self->order[i].key >> 32) {
            place_the_waiting(self, count);
            count = 0;
        }
    }
}

/* The squared overload of a part, weighed by its blame, were one vertex to come and another to go.
 * Either may be -1. */
static double strain(const repair *self, int64_t part, int64_t coming, int64_t going) {
    const spri_graph *g = &self->b.g;
    double sum = 0;
    for (int c = 0; c < g->constraints; c++) {
        const int64_t change = (coming < 0 ? 0 : spri_weight(g, coming, c)) -
                               (going < 0 ? 0 : spri_weight(g, going, c));
        const double excess =
            (double)spri_max(load_of(self, part, c) + change - self->b.constraints[c].limit, 0) *
            g->scales[c];
        sum += excess * excess;
    }
    return sum * (double)((1 + self->blames[part]) * (1 + self->blames[part]));
}

static void move(const repair *self, int64_t v, int32_t part) {
    spri_add_load(&self->b, self->b.of[v], v, -1);
    place(self, v, part);
}

/* Joins or swaps with the first partner for which that lowers the strain. */
static bool trade(const repair *self, int64_t v, int64_t *looks) {
    const int32_t from = self->b.of[v];
    const int64_t size = self->b.g.size;
    for (int64_t i = 0; i < 2 * spri_min(PARTNERS, size); i++) {
        const int64_t u = (v + *looks / 2 + 1) % size, partner = (*looks)++ % 2 ? u : -1;
        const int32_t to = self->b.of[u];
        if (to == from || strain(self, from, partner, v) + strain(self, to, v, partner) >=
                              strain(self, from, -1, -1) + strain(self, to, -1, -1))
            continue;
        move(self, v, to);
        if (partner >= 0)
            move(self, partner, from);
        return true;
    }
    return false;
}

/* At a dead end, overloads come to cost more where they are, so that they move on. */
static void trade_away_overloads(const repair *self) {
    const int64_t size = self->b.g.size, most_looks = LOOKS + LOOKS_TO_A_VERTEX * size;
    const size_t bytes = (size_t)size * sizeof *self->b.of;
    double least = INFINITY;
    for (int64_t looks = 0, dead_ends = 0;; looks += size) {
        bool has_gained = false;
        double fullest = 0;
        for (int64_t part = 0; part < self->b.parts; part++)
            fullest = fmax(fullest, fullness(self, part));
        if (fullest <= 1)
            return;
        if (fullest < least)
            memcpy(self->waiting, self->b.of, bytes);
        least = fmin(least, fullest);
        if (dead_ends == DEAD_ENDS || looks >= most_looks)
            break;
        for (int64_t i = size - 1; i >= 0 && looks < most_looks; i--)
            if (fullness(self, self->b.of[self->order[i].item]) > 1)
                has_gained |= trade(self, self->order[i].item, &looks);
        dead_ends += !has_gained;
        for (int64_t part = 0; part < self->b.parts && !has_gained; part++)
            self->blames[part] += fullness(self, part) > 1;
    }
    for (int64_t v = 0; v < size; v++)
        move(self, v, self->waiting[v]);
}

static void fill_empty_parts(const repair *self) {
    int32_t *sizes = memset(self->tree, 0, (size_t)self->b.parts * sizeof *sizes);
    for (int64_t v = 0; v < self->b.g.size; v++)
        sizes[self->b.of[v]]++;
    for (int64_t part = 0, i = self->b.g.size - 1; part < self->b.parts; part++)
        for (; sizes[part] == 0; i--) {
            const int64_t v = self->order[i].item;
            if (sizes[self->b.of[v]] > 1) {
                sizes[self->b.of[v]]--;
                sizes[part]++;
                move(self, v, (int32_t)part);
            }
        }
}

static void *download(spri_scratch *host, spr_context *context, const void *data, int64_t count,
                      size_t item_size) {
    void *copy = data ? spri_scratch_take(host, count, item_size) : NULL;
    if (copy)
        host->status =
            spri_copy(host->context, copy, context, data, (size_t)count * item_size, host->error);
    return copy;
}

spr_status spri_repair_parts(spr_context *context, const spri_blocks *blocks,
                             const spri_option *options, int64_t counted, spr_error *error) {
    spri_scratch host = spri_scratch_on(spri_host_of(context), error);
    const int constraints = blocks->g.constraints;
    repair self = {*blocks, .options = download(&host, context, options, counted, sizeof *options)};
    spri_blocks *b = &self.b;
    b->g.size = counted;
    b->g.weights =
        download(&host, context, b->g.weights, counted * constraints, sizeof *b->g.weights);
    b->g.scales = download(&host, context, b->g.scales, constraints, sizeof *b->g.scales);
    b->constraints = download(&host, context, b->constraints, constraints, sizeof *b->constraints);
    b->of = download(&host, context, b->of, counted, sizeof *b->of);
    b->loads = spri_scratch_zeros(&host, b->parts * constraints, sizeof *b->loads);
    self.blames = spri_scratch_zeros(&host, b->parts, sizeof *self.blames);
    self.waiting = spri_scratch_take(&host, counted, sizeof *self.waiting);
    self.tree = spri_scratch_take(&host, 2 * b->parts, sizeof *self.tree);
    spri_keyed *keys = spri_scratch_take(&host, 2 * counted, sizeof *keys);
    if (host.status != SPR_OK || !self.options)
        return spri_scratch_release(&host);
    for (int64_t v = 0; v < counted; v++) {
        const uint64_t lightness = (uint64_t)(64 - spri_bits_below(spri_bulk(&b->g, v) + 1));
        keys[v] = (spri_keyed){lightness << 32 | ((uint32_t)self.options[v].gain ^ 1U << 31), v};
    }
    self.order = spri_sort_keyed(keys, keys + counted, counted);
    for (int32_t part = 0; part < b->parts; part++)
        self.tree[b->parts + part] = part;
    deal(&self);
    trade_away_overloads(&self);
    fill_empty_parts(&self);
    host.status =
        spri_copy(context, blocks->of, host.context, b->of, (size_t)counted * sizeof *b->of, error);
    if (host.status == SPR_OK)
        host.status = spri_copy(context, blocks->loads, host.context, b->loads,
                                (size_t)(b->parts * constraints) * sizeof *b->loads, error);
    return spri_scratch_release(&host);
}
