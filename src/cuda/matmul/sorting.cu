// The values of a few very long rows of A B: their terms are listed a batch at a time, sorted by
// their places in C, and summed in runs.
#include "cuda/core/algorithms.cuh"
#include "cuda/matmul/terms.cuh"

namespace spri {
namespace {

constexpr int64_t entries_per_listed_term = 16; // of C, so that a batch needs a fifth of its memory
constexpr int64_t fewest_listed_terms = 1 << 16;
constexpr int64_t run_tile = 256; // a long run is summed in tiles, so that threads can share it

// Numbers the entries that some rows of A have, and their terms.
struct Numbering {
    const int *rows;
    int64_t row_count, entry_count;
    int64_t *first_entries, *first_terms;

    __device__ static int64_t owner(int64_t *firsts, int64_t count, int64_t number) {
        return spri_lower_bound(spri_indices_of(firsts, true), 1, count, number + 1) - 1;
    }

    struct Entry {
        int row;
        int64_t at;
    };

    __device__ Entry entry(const Rows &a, int64_t number) const {
        const int64_t i = owner(first_entries, row_count, number);
        return {rows[i], a.entries(rows[i]).begin + number - first_entries[i]};
    }
};

template <class T>
void add_runs(const Device &device, spri_indices places, T *terms, int64_t count, T *sums) {
    device.for_each(count, [=] __device__(int64_t first) {
        const int64_t place = spri_get(places, first);
        if (first % run_tile != 0 && spri_get(places, first - 1) == place)
            return;
        T sum = terms[first];
        for (int64_t i = first + 1; i < count && i % run_tile != 0 && spri_get(places, i) == place;
             i++)
            sum = sum + terms[i];
        terms[first] = sum;
    });
    device.for_each(count, [=] __device__(int64_t first) {
        const int64_t place = spri_get(places, first);
        if (first > 0 && spri_get(places, first - 1) == place)
            return;
        T sum = sums[place];
        for (int64_t i = first; i < count && spri_get(places, i) == place;
             i += run_tile - i % run_tile)
            sum = sum + terms[i];
        sums[place] = sum;
    });
}

template <class T>
void add_terms(const Device &device, Filling in, const spr_matrix *c, Numbering numbering) {
    const int64_t total = device.read(numbering.first_terms + numbering.entry_count);
    const int64_t batch =
        std::min(total, std::max(fewest_listed_terms, c->nnz / entries_per_listed_term));
    const IndexArray listed(device, batch, in.c.offsets.wide),
        sorted(device, batch, in.c.offsets.wide);
    const Array<T> memory(device, 2 * batch);
    const spri_indices places = listed.view();
    T *const terms = memory.data();
    for (int64_t first = 0; first < total; first += batch) {
        const int64_t count = std::min(batch, total - first);
        device.for_each(count, [=] __device__(int64_t i) {
            const int64_t number =
                numbering.owner(numbering.first_terms, numbering.entry_count, first + i);
            const auto [row, k] = numbering.entry(in.a, number);
            const int64_t at =
                in.b.entries(in.a.cols[k]).begin + first + i - numbering.first_terms[number];
            const spri_range own = in.c.entries(row);
            const int64_t place =
                spri_find(spri_indices_of(in.c.cols, false), own.begin, own.end, in.b.cols[at]);
            if (place < 0)
                atomicMin(in.stray, Count{row});
            spri_set(places, i, spri_max(place, 0));
            T *const term = terms + i;
            if constexpr (!std::is_empty_v<T>)
                *term = static_cast<const T *>(in.a.values)[k] *
                        static_cast<const T *>(in.b.values)[at];
        });
        if constexpr (!std::is_empty_v<T>) {
            sort_by_key(device, places, terms, sizeof(T), count, spri_bits_below(c->nnz),
                        sorted.view(), terms + batch);
            add_runs(device, sorted.view(), terms + batch, count, static_cast<T *>(in.c.values));
        }
    }
}

} // namespace

void add_by_sorting(const Device &device, Filling in, const spr_matrix *c, std::vector<int> rows) {
    std::sort(rows.begin(), rows.end()); // so that batches and tiles always end at the same terms
    const Array<int> listed(device, rows);
    const Array<int64_t> first_entries(device, listed.size() + 1);
    Numbering numbering{listed.data(), listed.size(), 0, first_entries.data(), nullptr};
    device.for_each(numbering.row_count, [=] __device__(int64_t i) {
        const spri_range entries = in.a.entries(numbering.rows[i]);
        numbering.first_entries[i] = entries.end - entries.begin;
    });
    lengths_to_offsets(device, spri_indices_of(first_entries.data(), true), numbering.row_count);
    numbering.entry_count = device.read(first_entries.data() + numbering.row_count);

    const Array<int64_t> first_terms(device, numbering.entry_count + 1);
    numbering.first_terms = first_terms.data();
    device.for_each(numbering.entry_count, [=] __device__(int64_t i) {
        const spri_range terms = in.b.entries(in.a.cols[numbering.entry(in.a, i).at]);
        numbering.first_terms[i] = terms.end - terms.begin;
    });
    lengths_to_offsets(device, spri_indices_of(first_terms.data(), true), numbering.entry_count);
    with_value_type(c->type,
                    [&](auto zero) { add_terms<decltype(zero)>(device, in, c, numbering); });
}

} // namespace spri
