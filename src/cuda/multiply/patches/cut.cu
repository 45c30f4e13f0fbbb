#include "cuda/multiply/patches/cut.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/multiply/patches/stretch.cuh"

#include <cmath>
#include <numeric>

namespace spri {
namespace {

using ColumnSet = BlockSet<unsigned>;

// A cut moves to the nearer end of its row if that is within this part of a patch.
constexpr int snap_divisor = 8;

// Adding up a row's chunks takes longer than this many more items do. In a single wave, that delay
// is the product's.
constexpr int items_in_a_delay = 1024;

// A patch's 16-bit count of batches is then far from overflowing.
constexpr int most_items = 1 << 20;

// Values that shared memory keeps free, so that a dictionary of 8-bit indices always fits.
constexpr int dictionary_room = 256;

// A patch's columns grow at least as this power of its entries: 2/3 on the border of a mesh in
// three dimensions, and 1 inside it.
constexpr double column_growth = 0.8;

// The time to copy a value of x to shared memory, over that of an entry.
constexpr double column_cost = 0.7;

// Cuts aim at this share of shared memory, as they are placed by interpolation.
constexpr double intended_fullness = 0.9;

// Each costs a pass over the pattern. What then still does not fit is split where it lies.
constexpr int most_rounds = 3;

// Blocks that start together would all copy x at once, and later all store y, while memory idles.
// So sizes rise through the first wave from this share of the whole, and fall through the last.
// That gains 5% to 14% on meshes in the caller's order.
constexpr double smallest_share = 0.25;

double sum_of(const std::vector<double> &numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0.0);
}

double pieces_for(double fullness) {
    return std::max(fullness, std::pow(fullness, 1 / column_growth));
}

// Weights that sum to `total`: at least the needs, and otherwise in proportion to the costs.
std::vector<double> weigh(const std::vector<double> &needs, const std::vector<double> &costs,
                          double total) {
    constexpr int bisections = 12;
    std::vector<double> weights(needs.size());
    double low = 0;
    double high = total / sum_of(costs);
    for (int step = 0; step < bisections; step++) {
        const double price = (low + high) / 2;
        for (size_t i = 0; i < weights.size(); i++)
            weights[i] = std::max(needs[i], costs[i] * price);
        (sum_of(weights) > total ? high : low) = price;
    }
    return weights;
}

// Before it is placed, a cut's `entry` is how far it may move. One with no item starts its row.
void place_cuts(const Device &device, const Items &items, const Array<Cut> &cuts) {
    device.for_each(cuts.size(), [=, cuts = cuts.data()] __device__(int64_t i) {
        int item = cuts[i].item < 0 ? items.starts[cuts[i].row] : cuts[i].item;
        int row = items.row_of(item, 0, static_cast<int>(items.a.rows));
        if (row < items.a.rows) {
            const int back = item - items.starts[row], on = items.starts[row + 1] - item;
            if (min(back, on) <= cuts[i].entry)
                item = items.starts[row += on < back];
        }
        cuts[i] = {item, row, items.entry_of(item, row), item > items.starts[row]};
    });
}

// Counts the patches whose `columns` are negative.
__global__ void __launch_bounds__(max_patch_threads)
    count_columns_kernel(Items items, const Cut *cuts, int limit, int *columns) {
    __shared__ int counter;
    if (columns[blockIdx.x] >= 0)
        return;
    const Stretch stretch(items, cuts);
    ColumnSet set(min(limit, (stretch.next.entry - stretch.first.entry) / items.run), &counter);
    stretch.collect_columns(set);
    const int found = set.count();
    if (threadIdx.x == 0)
        columns[blockIdx.x] = found;
}

} // namespace

Array<int> count_items(const Device &device, const Csr &a, int run) {
    Array<int> starts(device, a.rows + 1);
    device.for_each(a.rows, [=, starts = starts.data()] __device__(int64_t row) {
        starts[row] = max(static_cast<int>(a.length(row)) / run, 1);
    });
    lengths_to_offsets(device, spri_indices_of(starts.data(), false), a.rows);
    return starts;
}

Patching::Patching(const Device &device, const spr_matrix *csr, int run, size_t value_size,
                   PatchShape shape, const std::vector<int64_t> &first_rows)
    : a_(csr), run_(run), value_size_(value_size), shape_(shape),
      starts_(count_items(device, a_, run)),
      room_(shape.shared_bytes / static_cast<int>(value_size) - dictionary_room),
      // Counting on past the room tells how finely to cut. A thread holds one group's header.
      most_columns_(std::min({ColumnSet::fitting(device, ColumnSet::room_in(max_places)),
                              2 * room_ / run, shape.threads * group_columns / run})) {
    cuts_ = {{0, 0, 0, false}, {device.read(starts_.data() + csr->rows), 0, 0, false}};
    std::vector<Cut> wanted;
    wanted.reserve(first_rows.size());
    for (const int64_t row : first_rows)
        wanted.push_back({-1, static_cast<int>(row), 0, false});
    if (wanted.empty())
        cut_evenly(device);
    else
        place(device, wanted, std::vector<int>(wanted.size(), -1));
    while (split_overfull(device)) {
    }
}

void Patching::cut_evenly(const Device &device) {
    const int total = cuts_.back().item, wave = shape_.blocks_at_once;
    // At first, reckon on as many columns as rows.
    const int64_t needed =
        std::max(spri_ceil_div(total, most_items), spri_ceil_div(2 * a_.rows, room_));
    const int64_t waves = std::max<int64_t>(spri_ceil_div(needed, wave), shape_.least_waves);
    const auto least = static_cast<int>(
        std::min(waves * wave,
                 spri_ceil_div(total, int64_t{shape_.threads} * batch_items(run_, shape_.pairs))));
    recut(device, {1}, relative_sizes(least));
    for (int round = 0; round < most_rounds; round++) {
        bool fit = true;
        for (int patch = 0; patch < count(); patch++)
            fit = fit && fullness(patch) <= 1;
        if (fit && (round > 0 || is_balanced()))
            return;
        balance(device, least);
    }
}

// Small patches would leave too many entries unpaired.
std::vector<double> Patching::relative_sizes(int count) const {
    const int wave = shape_.blocks_at_once;
    std::vector<double> sizes(count, 1);
    for (int i = 0; i < wave && count >= 2 * wave && !shape_.pairs; i++)
        sizes[i] = sizes[count - 1 - i] = smallest_share + (1 - smallest_share) * (i + 0.5) / wave;
    return sizes;
}

// Over 1 if the patch does not fit.
double Patching::fullness(int patch) const {
    const SharedLayout layout(groups_for(columns_[patch], run_),
                              rows_between(cuts_[patch], cuts_[patch + 1]), run_, shape_.pairs,
                              value_size_);
    return std::max({static_cast<double>(layout.places) / max_places,
                     static_cast<double>(layout.dictionary) / room_,
                     static_cast<double>(columns_[patch]) / most_columns_,
                     static_cast<double>(items_in(patch)) / most_items});
}

double Patching::cost(int patch) const {
    return (items_in(patch) + column_cost * columns_[patch]) * run_ +
           rows_between(cuts_[patch], cuts_[patch + 1]);
}

// Whether no patch costs much more than its items alone would say.
bool Patching::is_balanced() const {
    constexpr double tolerance = 1.15;
    double total = 0;
    double dearest = 0;
    for (int patch = 0; patch < count(); patch++) {
        total += cost(patch);
        dearest = std::max(dearest, cost(patch) / items_in(patch));
    }
    return dearest < tolerance * total / cuts_.back().item;
}

// Cuts anew into the fewest whole waves that should fit.
void Patching::balance(const Device &device, int least) {
    std::vector<double> needs(count());
    std::vector<double> costs(count());
    for (int patch = 0; patch < count(); patch++) {
        needs[patch] = pieces_for(fullness(patch)) / intended_fullness;
        costs[patch] = cost(patch);
    }
    const int wave = shape_.blocks_at_once;
    const double need = sum_of(needs);
    int wanted = need <= least ? least : static_cast<int>(std::ceil(need / wave)) * wave;
    while (sum_of(relative_sizes(wanted)) < need)
        wanted += wave;
    const std::vector<double> sizes = relative_sizes(wanted);
    recut(device, weigh(needs, costs, sum_of(sizes)), sizes);
}

// Makes patches whose weights are in proportion to `sizes`, taking each old patch's weight to be
// spread evenly over its items.
void Patching::recut(const Device &device, const std::vector<double> &weights,
                     const std::vector<double> &sizes) {
    const double scale = sum_of(weights) / sum_of(sizes);
    std::vector<Cut> wanted{{0, 0, 0, false}};
    const int leeway =
        std::max(cuts_.back().item / static_cast<int>(sizes.size()) / snap_divisor,
                 sizes.size() <= static_cast<size_t>(shape_.blocks_at_once) ? items_in_a_delay : 0);
    size_t next = 1;
    double ahead = scale * sizes[0];
    for (int old = 0; old < static_cast<int>(weights.size()); old++) {
        for (; ahead < weights[old] && next < sizes.size(); next++) {
            const int item =
                cuts_[old].item + static_cast<int>(ahead / weights[old] * items_in(old));
            if (item > wanted.back().item && item < cuts_.back().item)
                wanted.push_back({item, 0, leeway, false});
            ahead += scale * sizes[next];
        }
        ahead -= weights[old];
    }
    place(device, wanted, std::vector<int>(wanted.size(), -1));
}

// False if every patch fits. One item always does.
bool Patching::split_overfull(const Device &device) {
    std::vector<Cut> wanted;
    std::vector<int> known;
    for (int patch = 0; patch < count(); patch++) {
        const int items = items_in(patch);
        const int parts = fullness(patch) <= 1
                              ? 1
                              : std::min(static_cast<int>(pieces_for(fullness(patch))) + 1, items);
        for (int part = 0; part < parts; part++) {
            wanted.push_back(
                {cuts_[patch].item + static_cast<int>(spri_share(items, part, parts).begin), 0,
                 part > 0 ? items / parts / snap_divisor : 0, false});
            known.push_back(parts > 1 ? -1 : columns_[patch]);
        }
    }
    if (known.size() == columns_.size())
        return false;
    place(device, wanted, known);
    return true;
}

void Patching::place(const Device &device, std::vector<Cut> wanted, const std::vector<int> &known) {
    wanted.push_back({cuts_.back().item, 0, 0, false});
    const Array<Cut> placed(device, wanted);
    const Array<int> counted(device, known);
    place_cuts(device, items(), placed);
    device.launch(
        count_columns_kernel,
        {counted.size(), max_patch_threads, ColumnSet::slots_for(most_columns_) * sizeof(unsigned)},
        items(), placed.data(), most_columns_, counted.data());
    cuts_ = placed.download(device);
    columns_ = counted.download(device);
    for (int patch = count() - 1; patch >= 0; patch--)
        if (items_in(patch) == 0) {
            cuts_.erase(cuts_.begin() + patch);
            columns_.erase(columns_.begin() + patch);
        }
}

int find_run(const Device &device, const spr_matrix *csr) {
    const Csr a(csr);
    unsigned candidates = 0;
    for (int run = 2; run <= max_patch_run; run++)
        candidates |= static_cast<unsigned>(a.nnz % run == 0) << run;
    const Result<unsigned> possible(device, candidates);
    const auto rule_out = [possible = possible.data()] __device__(int64_t break_at) {
        unsigned kept = 0;
#pragma unroll
        for (int run = 2; run <= max_patch_run; run++)
            kept |= static_cast<unsigned>(static_cast<unsigned>(break_at) % run == 0) << run;
        if (__ldcg(possible) & ~kept)
            atomicAnd(possible, kept);
    };
    // Rows and gaps between columns may then start only at multiples of the run.
    device.for_each(a.rows, [=] __device__(int64_t row) { rule_out(a.begin(row)); });
    if (possible.read() == 0)
        return 1;
    device.for_each(a.nnz - 1, [=] __device__(int64_t k) {
        if (a.col(k + 1) != a.col(k) + 1)
            rule_out(k + 1);
    });
    const unsigned runs = possible.read();
    int run = max_patch_run;
    while (run > 1 && !(runs >> run & 1))
        run--;
    return run;
}

} // namespace spri
