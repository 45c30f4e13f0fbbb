#include "reorder/metis_guards.h"

#include "formats/graph.h"
#include "formats/host/sort.h"

/* METIS has all the parts at once only if each has room for this many of the heaviest vertex. */
enum { VERTICES_IN_A_SAFE_PART = 8 };

/* The parts among which an isolated vertex chooses, so that many parts cost no more. */
enum { PARTS_TO_CHOOSE_FROM = 64 };

typedef struct problem {
    const spr_matrix *graph;
    spri_metis_weights weights;
    const spr_reorder_options *options;
    int64_t *vertices; /* those with neighbours, and then the isolated ones */
    int64_t connected;
    int64_t *numbers; /* in the subgraph that is being built, or else -1 */
    spri_indices part_of;
    spri_scratch scratch;
} problem;

typedef struct subgraph {
    spr_matrix pattern;
    spri_metis_weights weights;
    int64_t *result;
    spri_scratch memory;
} subgraph;

static int64_t weight_of(spri_metis_weights weights, int64_t vertex, int64_t constraint) {
    return weights.of_vertices ? weights.of_vertices[vertex * weights.constraints + constraint] : 1;
}

static spr_status open_problem(problem *self, spr_error *error) {
    const spr_matrix *graph = self->graph;
    self->scratch = spri_scratch_on(graph->context, error);
    self->vertices = spri_scratch_take(&self->scratch, graph->rows, 2 * sizeof *self->vertices);
    SPRI_TRY(self->scratch.status);
    self->numbers =
        memset(self->vertices + graph->rows, 0xff, (size_t)graph->rows * sizeof *self->numbers);
    int64_t count = 0;
    for (int isolated = 0; isolated < 2; isolated++) {
        self->connected = count;
        for (int64_t v = 0; v < graph->rows; v++)
            if ((spri_degree(spri_offsets(graph), spri_col_indices(graph), v) == 0) == isolated)
                self->vertices[count++] = v;
    }
    return SPR_OK;
}

static void copy_edges(const problem *self, const int64_t *vertices, subgraph *sub,
                       uint32_t *edge_weights) {
    spr_matrix *to = &sub->pattern;
    for (int64_t i = 0; i < to->rows; i++)
        self->numbers[vertices[i]] = i;
    to->nnz = 0;
    for (int64_t i = 0; i < to->rows; i++) {
        spri_set(spri_offsets(to), i, to->nnz);
        for (spri_range k = spri_row_entries(self->graph, vertices[i]); k.begin < k.end;
             k.begin++) {
            const int64_t number = self->numbers[spri_get(spri_col_indices(self->graph), k.begin)];
            if (number >= 0 && edge_weights)
                edge_weights[to->nnz] = self->weights.of_edges[k.begin];
            if (number >= 0)
                spri_set(spri_col_indices(to), to->nnz++, number);
        }
    }
    spri_set(spri_offsets(to), to->rows, to->nnz);
    for (int64_t i = 0; i < to->rows; i++)
        self->numbers[vertices[i]] = -1;
}

/* Release its memory even if this fails. A constraint that has no weight in it counts the vertices.
 */
static spr_status take_subgraph(const problem *self, const int64_t *vertices, int64_t count,
                                subgraph *sub) {
    const spr_matrix *graph = self->graph;
    const int64_t constraints = self->weights.constraints;
    *sub = (subgraph){*graph, self->weights, NULL,
                      spri_scratch_on(graph->context, self->scratch.error)};
    if (count == graph->rows && !self->weights.of_vertices) {
        sub->result = spri_scratch_take(&sub->memory, count, sizeof *sub->result);
        return sub->memory.status;
    }
    int64_t edges = 0;
    for (int64_t i = 0; i < count; i++)
        edges +=
            spri_row_entries(graph, vertices[i]).end - spri_row_entries(graph, vertices[i]).begin;
    sub->pattern.rows = sub->pattern.cols = count;
    sub->pattern.parts[SPR_OFFSETS].data =
        spri_scratch_indices(&sub->memory, count + 1, graph->widths != SPR_32_32).data;
    sub->pattern.parts[SPR_COL_INDICES].data =
        spri_scratch_indices(&sub->memory, edges, graph->widths == SPR_64_64).data;
    sub->result = spri_scratch_take(&sub->memory, count, sizeof *sub->result);
    uint32_t *of_edges =
        self->weights.of_edges ? spri_scratch_take(&sub->memory, edges, sizeof *of_edges) : NULL;
    int64_t *of_vertices =
        self->weights.of_vertices
            ? spri_scratch_take(&sub->memory, count * constraints, sizeof *of_vertices)
            : NULL;
    SPRI_TRY(sub->memory.status);
    copy_edges(self, vertices, sub, of_edges);
    for (int64_t c = 0; of_vertices && c < constraints; c++) {
        int64_t total = 0;
        for (int64_t i = 0; i < count; i++)
            total += weight_of(self->weights, vertices[i], c);
        for (int64_t i = 0; i < count; i++)
            of_vertices[i * constraints + c] =
                total > 0 ? weight_of(self->weights, vertices[i], c) : 1;
    }
    sub->weights = (spri_metis_weights){of_vertices, constraints, of_edges};
    return SPR_OK;
}

/* Lowers the weights that pass a part's share to that share, so that each such vertex counts as one
 * part and leaves none empty. False if a part is too small for METIS to have all parts at once. */
static bool cap_weights(const subgraph *sub, int64_t parts) {
    const int64_t count = sub->pattern.rows, constraints = sub->weights.constraints;
    int64_t *weights = (int64_t *)sub->weights.of_vertices;
    bool is_safe = count >= VERTICES_IN_A_SAFE_PART * parts;
    for (int64_t c = 0; weights && c < constraints; c++) {
        int64_t cap = INT64_MAX, heaviest = 0;
        for (int64_t before = -1; cap != before;) {
            int64_t light = 0, heavy = 0;
            for (int64_t i = 0; i < count; i++) {
                heavy += weights[i * constraints + c] > cap;
                light += weights[i * constraints + c] > cap ? 0 : weights[i * constraints + c];
                heaviest = spri_max(heaviest, weights[i * constraints + c]);
            }
            before = cap;
            cap = spri_min(cap, spri_max(spri_ceil_div(light, spri_max(parts - heavy, 1)), 1));
        }
        for (int64_t i = 0; i < count; i++)
            weights[i * constraints + c] = spri_min(weights[i * constraints + c], cap);
        is_safe &= VERTICES_IN_A_SAFE_PART * heaviest <= cap;
    }
    return is_safe;
}

/* Puts the vertices of side 0 first, and returns how many they are. */
static int64_t sort_by_side(int64_t *vertices, int64_t count, int64_t *sides) {
    int64_t first = 0, second = 0;
    for (int64_t i = 0; i < count; i++)
        if (sides[i] == 0)
            vertices[first++] = vertices[i];
        else
            sides[second++] = vertices[i];
    memcpy(vertices + first, sides, (size_t)second * sizeof *sides);
    return first;
}

/* Gives the vertices the parts from `first_part` on: all at once if that is safe, else by
 * bisection, with no side left fewer vertices than parts. */
// NOLINTNEXTLINE(misc-no-recursion): each side has fewer parts
static spr_status cut(const problem *self, int64_t *vertices, int64_t count, int64_t first_part,
                      int64_t parts) {
    if (parts == 1 || parts == count) {
        for (int64_t i = 0; i < count; i++)
            spri_set(self->part_of, vertices[i], first_part + (parts > 1 ? i : 0));
        return SPR_OK;
    }
    subgraph sub;
    spr_status status = take_subgraph(self, vertices, count, &sub);
    const bool is_safe = status == SPR_OK && cap_weights(&sub, parts);
    const int64_t half = parts / 2;
    spr_reorder_options options = *self->options;
    options.metis_recursive |= !is_safe;
    options.metis_objective = is_safe ? options.metis_objective : SPR_METIS_CUT;
    if (status == SPR_OK)
        status = spri_metis_partition(
            &sub.pattern, is_safe ? parts : 2, is_safe ? 0 : (double)half / (double)parts,
            sub.weights, &options, spri_indices_of(sub.result, true), self->scratch.error);
    for (int64_t i = 0; status == SPR_OK && is_safe && i < count; i++)
        spri_set(self->part_of, vertices[i], first_part + sub.result[i]);
    const int64_t left =
        status == SPR_OK && !is_safe ? sort_by_side(vertices, count, sub.result) : 0;
    spri_scratch_release(&sub.memory);
    if (status != SPR_OK || is_safe)
        return status;
    const int64_t left_parts = spri_min(spri_max(half, parts - (count - left)), left);
    if (left == 0 || left == count) { /* METIS found no cut, so any will do */
        SPRI_TRY(cut(self, vertices, half, first_part, half));
        return cut(self, vertices + half, count - half, first_part + half, parts - half);
    }
    SPRI_TRY(cut(self, vertices, left, first_part, left_parts));
    return cut(self, vertices + left, count - left, first_part + left_parts, parts - left_parts);
}

/* Each constraint's weights count as shares of its total. */
typedef struct scales {
    double *totals;
    double *loads; /* by part and constraint */
} scales;

static double share_of(const problem *self, const scales *s, int64_t vertex, int64_t constraint) {
    return (double)weight_of(self->weights, vertex, constraint) / s->totals[constraint];
}

static double mean_share_of(const problem *self, const scales *s, int64_t vertex) {
    double sum = 0;
    for (int64_t c = 0; c < self->weights.constraints; c++)
        sum += share_of(self, s, vertex, c);
    return sum / (double)self->weights.constraints;
}

/* Returns the mean share that the part then has. */
static double add_load(const problem *self, const scales *s, int64_t vertex, int64_t part) {
    double sum = 0;
    for (int64_t c = 0; c < self->weights.constraints; c++)
        sum += s->loads[part * self->weights.constraints + c] += share_of(self, s, vertex, c);
    return sum / (double)self->weights.constraints;
}

/* The heaviest first, each goes to the part where its weights meet the least load. Full parts drop
 * out. */
static spr_status spread_isolated(problem *self, const scales *s, int64_t parts) {
    const int64_t count = self->graph->rows - self->connected,
                  constraints = self->weights.constraints;
    spri_keyed *room = spri_scratch_take(&self->scratch, count, 2 * sizeof *room);
    int64_t *open = spri_scratch_take(&self->scratch, parts, sizeof *open), open_count = parts;
    SPRI_TRY(self->scratch.status);
    for (int64_t i = 0; i < self->connected; i++)
        add_load(self, s, self->vertices[i], spri_get(self->part_of, self->vertices[i]));
    for (int64_t part = 0; part < parts; part++)
        open[part] = parts - 1 - part;
    for (int64_t i = 0; i < count; i++) {
        const int64_t v = self->vertices[self->connected + i];
        room[i] = (spri_keyed){(uint64_t)((1 - mean_share_of(self, s, v)) * 0x1p31), v};
    }
    const spri_keyed *sorted = spri_sort_keyed(room, room + count, count);
    for (int64_t i = 0; i < count; i++) {
        int64_t best = 0;
        double least = INFINITY;
        for (int64_t at = 0; at < spri_min(open_count, PARTS_TO_CHOOSE_FROM); at++) {
            double met = 0;
            for (int64_t c = 0; c < constraints; c++)
                met += (double)weight_of(self->weights, sorted[i].item, c) *
                       s->loads[open[at] * constraints + c] / s->totals[c];
            best = met < least ? at : best;
            least = met < least ? met : least;
        }
        spri_set(self->part_of, sorted[i].item, open[best]);
        const double load = add_load(self, s, sorted[i].item, open[best]);
        if (open_count > 1 &&
            (load + mean_share_of(self, s, sorted[i].item) / 2) * (double)parts > 1)
            open[best] = open[--open_count];
    }
    return SPR_OK;
}

/* The vertices with neighbours get only the parts that their weight needs. */
static spr_status partition(problem *self, int64_t parts) {
    const int64_t n = self->graph->rows, constraints = self->weights.constraints;
    if (self->connected == n)
        return cut(self, self->vertices, n, 0, parts);
    double *room = spri_scratch_take(&self->scratch, (parts + 1) * constraints, sizeof *room);
    SPRI_TRY(self->scratch.status);
    const scales s = {memset(room, 0, (size_t)((parts + 1) * constraints) * sizeof *room),
                      room + constraints};
    int64_t needed = parts - (n - self->connected);
    for (int64_t c = 0; c < constraints; c++) {
        int64_t connected = 0, total = 0;
        for (int64_t i = 0; i < n; i++) {
            total += weight_of(self->weights, self->vertices[i], c);
            connected = i < self->connected ? total : connected;
        }
        s.totals[c] = (double)total;
        needed = spri_max(needed, (int64_t)ceil((double)connected * (double)parts / (double)total));
    }
    if (self->connected > 0)
        SPRI_TRY(cut(self, self->vertices, self->connected, 0,
                     spri_min(spri_max(needed, 1), self->connected)));
    return spread_isolated(self, &s, parts);
}

spr_status spri_partition_graph(const spr_matrix *graph, int64_t parts, spri_metis_weights weights,
                                const spr_reorder_options *options, spri_indices part_of,
                                spr_error *error) {
    problem self = {graph, weights, options, .part_of = part_of};
    spr_status status = open_problem(&self, error);
    if (status == SPR_OK)
        status = partition(&self, parts);
    spri_scratch_release(&self.scratch);
    return status;
}

/* Isolated vertices cause no fill, and go first. */
spr_status spri_dissect_graph(const spr_matrix *graph, const spr_reorder_options *options,
                              spri_indices old_of_new, spr_error *error) {
    problem self = {graph, {.constraints = 1}, .options = options};
    subgraph sub = {0};
    spr_status status = open_problem(&self, error);
    if (status == SPR_OK)
        status = take_subgraph(&self, self.vertices, self.connected, &sub);
    if (status == SPR_OK && self.connected > 0)
        status =
            spri_metis_dissect(&sub.pattern, options, spri_indices_of(sub.result, true), error);
    for (int64_t i = 0, isolated = graph->rows - self.connected;
         status == SPR_OK && i < graph->rows; i++)
        spri_set(old_of_new, i,
                 self.vertices[i < isolated ? self.connected + i : sub.result[i - isolated]]);
    spri_scratch_release(&sub.memory);
    spri_scratch_release(&self.scratch);
    return status;
}
