// RCM on the GPU. All components search for their starts in step, by the rule of rcm_search.h, so
// a million of them cost no more sweeps than one.
#include "cuda/analyze/components.cuh"
#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"
#include "cuda/reorder/reorder.cuh"
#include "cuda/reorder/sweep.cuh"
#include "reorder/rcm_search.h"

namespace spri {
namespace {

struct Component {
    spri_rcm_search search;
    int first; // in the Cuthill-McKee order of the whole graph
    int size;
    // Of the latest sweep.
    int begin; // among the vertices that it reached
    int band;
    int far_end;
    bool improved;
};

// One sweep's vertices, grouped by component.
struct Grouped {
    int count;
    const int *vertices;
    const int *labels; // of the vertices, in the same order
};

spri_indices narrow(const int *data) {
    return spri_indices_of(const_cast<int *>(data), false);
}

Matrix number_by_rank(const Device &device, const spr_matrix *graph, int *vertex_of_rank) {
    const Array<int> storage(device, graph->rows);
    degree_keys(device, graph, false, narrow(storage.data()));
    argsort(device, nullptr, narrow(storage.data()), graph->rows, graph->rows,
            narrow(vertex_of_rank));
    int *rank_of_vertex = storage.data();
    device.for_each(graph->rows, [=] __device__(int64_t rank) {
        rank_of_vertex[vertex_of_rank[rank]] = static_cast<int>(rank);
    });
    Matrix ranked(device, spri_shape_of(graph, SPR_CSR));
    permute(device, graph, narrow(vertex_of_rank), narrow(rank_of_vertex), ranked.get());
    return ranked;
}

void seed_lowest_ranks(const Device &device, const int *labels, int vertices, int count,
                       int *seeds) {
    device.for_each(count, [=] __device__(int64_t label) { seeds[label] = INT32_MAX; });
    device.for_each(vertices, [=] __device__(int64_t vertex) {
        if (vertex == 0 || labels[vertex] != labels[vertex - 1])
            lower_to(seeds + labels[vertex], static_cast<int>(vertex));
    });
}

// Finds each component's extent, its band, and the lowest rank in its last level.
void measure(const Device &device, const Sweep &sweep, Grouped swept, bool first_sweep,
             int *positions, Component *components) {
    const int *queue = sweep.queue();
    const int *parents = sweep.parent_positions();
    const int *levels = sweep.levels();
    device.for_each(swept.count, [=] __device__(int64_t at) {
        const int i = static_cast<int>(at);
        const int label = swept.labels[i];
        positions[swept.vertices[i]] = i;
        if (i > 0 && swept.labels[i - 1] == label)
            return;
        Component &component = components[label];
        if (first_sweep) {
            const spri_indices labels = spri_indices_of(const_cast<int *>(swept.labels), false);
            component.search = {};
            component.first = i;
            component.size =
                static_cast<int>(spri_lower_bound(labels, i, swept.count, label + 1)) - i;
        }
        component.begin = i;
        component.band = 0;
        component.far_end = INT32_MAX;
    });
    device.for_each(swept.count, [=] __device__(int64_t i) {
        const int vertex = swept.vertices[i];
        Component &component = components[swept.labels[i]];
        if (parents[vertex] >= 0)
            raise_to(&component.band, static_cast<int>(i) - positions[queue[parents[vertex]]]);
        if (levels[vertex] == levels[swept.vertices[component.begin + component.size - 1]])
            lower_to(&component.far_end, vertex);
    });
}

void keep_best(const Device &device, const Sweep &sweep, Grouped swept, spr_effort effort,
               Component *components, int count, int *best) {
    const int *levels = sweep.levels();
    device.for_each(count, [=] __device__(int64_t label) {
        Component &component = components[label];
        if (component.search.next != SPRI_RCM_DONE)
            component.improved = spri_rcm_record(
                &component.search, component.band,
                levels[swept.vertices[component.begin + component.size - 1]], effort);
    });
    device.for_each(swept.count, [=] __device__(int64_t i) {
        const Component &component = components[swept.labels[i]];
        if (component.improved)
            best[component.first + (i - component.begin)] = swept.vertices[i];
    });
}

// The seeds may come in any order, as no component's sweep depends on another's.
int seed_next(const Device &device, const Component *components, int count, const int *best,
              int *seeds) {
    const Result<int> seeded(device, 0);
    device.for_each(count, [=, seeded = seeded.data()] __device__(int64_t label) {
        const Component &component = components[label];
        if (component.search.next == SPRI_RCM_DONE)
            return;
        seeds[atomicAdd(seeded, 1)] =
            component.search.next == SPRI_RCM_FAR_END
                ? component.far_end
                : best[component.first + spri_rcm_sample(&component.search, component.size)];
    });
    return seeded.read();
}

Grouped group(const Device &device, const int *queue, int reached, const int *labels, int count,
              int *queue_labels, int *grouped_labels, int *grouped_vertices) {
    device.for_each(
        reached, [=] __device__(int64_t i) { queue_labels[i] = count > 1 ? labels[queue[i]] : 0; });
    if (count == 1)
        return {reached, queue, queue_labels};
    sort_by_key(device, narrow(queue_labels), queue, sizeof(int), reached, spri_bits_below(count),
                narrow(grouped_labels), grouped_vertices);
    return {reached, grouped_vertices, grouped_labels};
}

void search(const Device &device, const Csr &graph, spr_effort effort, spri_progress progress,
            int *best) {
    const int n = static_cast<int>(graph.rows);
    const Array<int> labels(device, n);
    const int count =
        static_cast<int>(label_components(device, graph, true, narrow(labels.data())));
    const Array<Component> components(device, count);
    const Array<int> positions(device, n);
    const Array<int> queue_labels(device, n);
    const Array<int> grouped_labels(device, count > 1 ? n : 0);
    const Array<int> grouped_vertices(device, count > 1 ? n : 0);
    const Sweep sweep(device, graph);
    const int most_sweeps =
        SPRI_RCM_FAR_SWEEPS + (effort == SPR_EFFORT_HIGH ? SPRI_RCM_SAMPLES : 0);

    seed_lowest_ranks(device, labels.data(), n, count, sweep.queue());
    for (int seeds = count, round = 0; seeds > 0; round++) {
        Device::require(spri_progress_tell(progress, "reordering",
                                           static_cast<double>(round) / most_sweeps, device.error));
        const Grouped swept =
            group(device, sweep.queue(), sweep.run(seeds), labels.data(), count,
                  queue_labels.data(), grouped_labels.data(), grouped_vertices.data());
        measure(device, sweep, swept, round == 0, positions.data(), components.data());
        keep_best(device, sweep, swept, effort, components.data(), count, best);
        seeds = seed_next(device, components.data(), count, best, sweep.queue());
    }
}

} // namespace

void rcm(const Device &device, const spr_matrix *graph, spr_effort effort, spri_progress progress,
         spri_indices order) {
    const int64_t n = graph->rows;
    if (n == 0)
        return;
    const Array<int> vertex_of_rank(device, n);
    const Array<int> best(device, n);
    search(device, Csr(number_by_rank(device, graph, vertex_of_rank.data()).get()), effort,
           progress, best.data());
    device.for_each(n, [=, vertex_of_rank = vertex_of_rank.data(), best = best.data()] __device__(
                           int64_t i) { spri_set(order, n - 1 - i, vertex_of_rank[best[i]]); });
}

} // namespace spri
