// A level takes three steps, with a barrier after each:
//   claim  each frontier vertex offers its queue position to its neighbours; the lowest wins
//   count  each tile of the frontier counts the neighbours that it won
//   place  each tile writes them, in the order of its edges, after those of the earlier tiles
// Graphs have thousands of thin levels, so the loop stays inside one cooperative kernel, and the
// thinnest levels are left to a single block, whose barriers cost far less than the grid's.
#include "cuda/reorder/sweep.cuh"

#include "cuda/core/atomics.cuh"

#include <cub/block/block_scan.cuh>

namespace spri {
namespace {

constexpr int threads = 512;
constexpr int edges_per_thread = 4;
constexpr int edges_per_round = threads * edges_per_thread;
constexpr int solo_vertices = 256;
constexpr int solo_edges = edges_per_round;

using Frontier = Sweep::Frontier;
using Scan = cub::BlockScan<int64_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Arrays {
    spri_indices offsets;
    const int *__restrict__ neighbours;
    int *queue;
    int *claims;
    int *levels;
    int *tile_counts;
    Frontier *frontier;
};

// Consecutive frontier vertices, whose edges a block shares out evenly.
struct TileStorage {
    int64_t edge_ends[threads];  // running total of the vertices' edges
    int64_t edge_shift[threads]; // from an edge's number in the tile to its place in the graph
    Scan::TempStorage scan;
};

class Tile {
public:
    __device__ Tile(const Arrays &arrays, TileStorage &storage)
        : arrays_(arrays), storage_(storage) {}

    // The sum of `value` over earlier threads, and over all.
    __device__ int64_t scan(int64_t value, int64_t &total) const {
        int64_t before = 0;
        Scan(storage_.scan).ExclusiveSum(value, before, total);
        __syncthreads();
        return before;
    }

    __device__ int64_t sum(int64_t value) const {
        int64_t total = 0;
        scan(value, total);
        return total;
    }

    __device__ void load(int first, int count) {
        first_ = first;
        count_ = count;
        int64_t begin = 0;
        int64_t degree = 0;
        if (static_cast<int>(threadIdx.x) < count) {
            const int vertex = __ldcg(arrays_.queue + first + threadIdx.x);
            begin = spri_get(arrays_.offsets, vertex);
            degree = spri_get(arrays_.offsets, vertex + 1) - begin;
        }
        const int64_t before = scan(degree, edges_);
        storage_.edge_ends[threadIdx.x] = before + degree;
        storage_.edge_shift[threadIdx.x] = begin - before;
        __syncthreads();
    }

    __device__ int64_t edges() const { return edges_; }

    __device__ void claim() const {
        for (int64_t round = 0; round < edges_; round += edges_per_round) {
            const Edges mine = fetch(round);
#pragma unroll
            for (int i = 0; i < edges_per_thread; i++)
                if (mine.parent[i] >= 0)
                    atomicMin(arrays_.claims + mine.neighbour[i], mine.parent[i]);
        }
    }

    __device__ int count() const {
        int children = 0;
        for (int64_t round = 0; round < edges_; round += edges_per_round)
            children += __popc(won(fetch(round)));
        return static_cast<int>(sum(children));
    }

    // Returns the position after the last child.
    __device__ int place(int next, int level) const {
        for (int64_t round = 0; round < edges_; round += edges_per_round) {
            const Edges mine = fetch(round);
            const unsigned children = won(mine);
            int64_t total = 0;
            int to = next + static_cast<int>(scan(__popc(children), total));
#pragma unroll
            for (int i = 0; i < edges_per_thread; i++) {
                if ((children >> i) & 1) {
                    arrays_.queue[to++] = mine.neighbour[i];
                    arrays_.levels[mine.neighbour[i]] = level;
                    prefetch(spri_indices_from(arrays_.offsets, mine.neighbour[i]).data);
                }
            }
            next += static_cast<int>(total);
        }
        return next;
    }

private:
    struct Edges {
        int neighbour[edges_per_thread];
        int parent[edges_per_thread]; // a queue position; -1 past the last edge
    };

    // The next level waits on a chain of cache misses. This takes one link out of it.
    __device__ static void prefetch(const void *address) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
    }

    __device__ Edges fetch(int64_t round) const {
        Edges mine;
        const int64_t first = round + int64_t{threadIdx.x} * edges_per_thread;
        int vertex = 0;
        if (first < edges_)
            vertex = static_cast<int>(
                spri_lower_bound(spri_indices_of(storage_.edge_ends, true), 0, count_, first + 1));
#pragma unroll
        for (int i = 0; i < edges_per_thread; i++) {
            mine.parent[i] = -1;
            if (first + i < edges_) {
                while (storage_.edge_ends[vertex] <= first + i)
                    vertex++;
                mine.parent[i] = first_ + vertex;
                mine.neighbour[i] =
                    __ldg(arrays_.neighbours + storage_.edge_shift[vertex] + first + i);
            }
        }
        return mine;
    }

    // A bit for each edge that leads to a child.
    __device__ unsigned won(const Edges &mine) const {
        int claims[edges_per_thread];
#pragma unroll
        for (int i = 0; i < edges_per_thread; i++)
            claims[i] = mine.parent[i] >= 0 ? __ldcg(arrays_.claims + mine.neighbour[i]) : 0;
        unsigned children = 0;
#pragma unroll
        for (int i = 0; i < edges_per_thread; i++)
            children |= static_cast<unsigned>(claims[i] == mine.parent[i]) << i;
        return children;
    }

    const Arrays &arrays_;
    TileStorage &storage_;
    int first_ = 0;
    int count_ = 0;
    int64_t edges_ = 0;
};

__device__ Frontier advance_alone(Tile &tile, Frontier now) {
    while (now.begin < now.end && now.end - now.begin <= solo_vertices) {
        tile.load(now.begin, now.end - now.begin);
        if (tile.edges() > solo_edges)
            break;
        tile.claim();
        __syncthreads();
        now = {now.end, tile.place(now.end, now.level + 1), now.level + 1};
        __syncthreads();
    }
    return now;
}

__device__ Frontier advance_together(const Arrays &arrays, Tile &tile, Frontier now) {
    const cg::grid_group grid = cg::this_grid();
    const int blocks = static_cast<int>(gridDim.x);
    const int block = static_cast<int>(blockIdx.x);
    const int thread = static_cast<int>(threadIdx.x);
    const int width = now.end - now.begin;
    const int tile_size = min((width - 1) / blocks + 1, threads);
    const int tiles = (width - 1) / tile_size + 1;
    const bool reloads = tiles > blocks;
    const auto load = [&](int index) {
        tile.load(now.begin + index * tile_size, min(tile_size, width - index * tile_size));
    };

    for (int index = block; index < tiles; index += blocks) {
        load(index);
        tile.claim();
    }
    grid.sync();

    for (int index = block; index < tiles; index += blocks) {
        if (reloads)
            load(index);
        const int children = tile.count();
        if (thread == 0)
            arrays.tile_counts[index] = children;
    }
    grid.sync();

    // One reduction gives two sums: all tiles in the high word, the earlier ones in the low.
    int64_t sums = 0;
    for (int index = thread; index < tiles; index += threads) {
        const int64_t children = __ldcg(arrays.tile_counts + index);
        sums += (children << 32) + (index < block ? children : 0);
    }
    sums = tile.sum(sums);
    int next = now.end + static_cast<int>(sums);
    for (int index = block; index < tiles; index += blocks) {
        if (reloads)
            load(index);
        next = tile.place(next, now.level + 1);
        if (index + blocks < tiles) {
            int between = 0;
            for (int other = index + 1 + thread; other < index + blocks; other += threads)
                between += __ldcg(arrays.tile_counts + other);
            next += static_cast<int>(tile.sum(between));
        }
    }
    grid.sync();
    return {now.end, now.end + static_cast<int>(sums >> 32), now.level + 1};
}

__global__ void __launch_bounds__(threads, 1) sweep_kernel(const Arrays arrays, int seeds) {
    __shared__ TileStorage storage;
    Tile tile(arrays, storage);
    Frontier now{0, seeds, 0};
    for (;;) {
        if (now.end - now.begin <= solo_vertices) {
            if (blockIdx.x == 0) {
                now = advance_alone(tile, now);
                if (threadIdx.x == 0)
                    *arrays.frontier = now;
            }
            cg::this_grid().sync();
            now = {__ldcg(&arrays.frontier->begin), __ldcg(&arrays.frontier->end),
                   __ldcg(&arrays.frontier->level)};
            if (now.begin == now.end)
                return;
        }
        now = advance_together(arrays, tile, now);
    }
}

} // namespace

Sweep::Sweep(const Device &device, const Csr &graph)
    : device_(device), graph_(graph), queue_(device, graph.rows), claims_(device, graph.rows),
      levels_(device, graph.rows),
      tile_counts_(device, graph.rows / threads + device.limits().multiprocessors + 1),
      frontier_(device, 1) {}

int Sweep::run(int seeds) const {
    const Arrays arrays{graph_.offsets,  static_cast<const int *>(graph_.cols.data),
                        queue_.data(),   claims_.data(),
                        levels_.data(),  tile_counts_.data(),
                        frontier_.data()};
    device_.for_each(graph_.rows,
                     [=] __device__(int64_t vertex) { arrays.claims[vertex] = INT32_MAX; });
    device_.for_each(seeds, [=] __device__(int64_t i) {
        arrays.claims[arrays.queue[i]] = -1;
        arrays.levels[arrays.queue[i]] = 0;
    });
    // A barrier costs more with each block, so a small graph gets only those that it can keep busy.
    const int64_t blocks = std::min<int64_t>(
        device_.limits().multiprocessors, (graph_.nnz + graph_.rows) / (4 * edges_per_round) + 1);
    device_.launch(sweep_kernel, {blocks, threads, 0, true}, arrays, seeds);
    return device_.read(frontier_.data()).end;
}

} // namespace spri
