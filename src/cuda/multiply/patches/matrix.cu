// Encoding a CSR in patches: the host lays them out, and a block writes each.
#include "cuda/multiply/patches/matrix.cuh"

#include "cuda/multiply/patches/encode.cuh"

#include <numeric>

namespace spri {
namespace {

// A patch's threads come in eights, so that each of a warp's loads takes whole cache lines.
constexpr int thread_multiple = 8;

// Hands out consecutive places in an array.
class Places {
public:
    explicit Places(int unit) : unit_(unit) {}
    uint32_t take(int64_t size) {
        return static_cast<uint32_t>(std::exchange(units_, units_ + spri_ceil_div(size, unit_)));
    }
    int64_t size() const { return units_ * unit_; }

private:
    int unit_;
    int64_t units_ = 0;
};

int64_t to_whole_lines(int64_t bytes) {
    constexpr int line_bytes = 128;
    return spri_ceil_div(bytes, line_bytes) * line_bytes;
}

Patch share_out(Cut first, Cut next, int columns, int run, int threads) {
    const int64_t parts = spri_ceil_div(next.item - first.item, batch_items(run));
    Patch patch{};
    patch.first_row = first.row;
    patch.rows = static_cast<uint16_t>(Patching::rows_between(first, next));
    patch.columns = columns;
    patch.groups = static_cast<uint16_t>(groups_for(columns, run));
    patch.batches = static_cast<uint16_t>(spri_ceil_div(parts, threads));
    patch.threads = static_cast<uint16_t>(spri_ceil_div(parts, patch.batches * thread_multiple) *
                                          thread_multiple);
    patch.splits_first_row = first.splits_row;
    patch.splits_last_row = next.splits_row && (patch.rows > 1 || !first.splits_row);
    return patch;
}

std::vector<Chunk> list_split_rows(std::vector<Patch> &patches) {
    std::vector<Chunk> chunks;
    for (Patch &patch : patches) {
        patch.first_chunk = static_cast<int>(chunks.size());
        if (patch.splits_first_row) {
            chunks.push_back(chunks.back());
            chunks[chunks.back().first_of_row].count_of_row++;
        }
        if (patch.splits_last_row)
            chunks.push_back(
                {patch.first_row + patch.rows - 1, 0, static_cast<int>(chunks.size()), 1});
    }
    for (Chunk &chunk : chunks)
        chunk.count_of_row = chunks[chunk.first_of_row].count_of_row;
    return chunks;
}

template <class T>
std::vector<ValueCensus> count_values(const Device &device, const Items &items,
                                      const Array<Cut> &cuts) {
    const int64_t patches = cuts.size() - 1;
    if constexpr (std::is_floating_point_v<T>)
        if (items.a.values.size > 0) {
            const Array<ValueCensus> censuses(device, patches);
            using Set = BlockSet<BitsOf<T>>;
            const int limit = Set::fitting(device, max_distinct);
            device.launch(count_values_kernel<T>,
                          {patches, max_patch_threads, Set::slots_for(limit) * sizeof(T)}, items,
                          cuts.data(), limit, censuses.data());
            return censuses.download(device);
        }
    return std::vector<ValueCensus>(patches,
                                    {items.a.values.size > 0 ? max_distinct + 1 : 0, false});
}

// Gives the patch the coding that takes the fewest bytes, and returns them.
template <class T>
int64_t choose_coding(Patch &patch, int run, ValueCensus census, int dictionary_room) {
    int64_t fewest = INT64_MAX;
    for_each_value_coding<T>([&](auto coding) {
        const int distinct = coding.has_dictionary ? census.distinct : 0;
        const int64_t bytes = element_bytes(patch, run, element_size<decltype(coding)>) +
                              distinct * int64_t{sizeof(T)};
        if (!coding.suits(census) || distinct > dictionary_room || bytes >= fewest)
            return;
        fewest = bytes;
        patch.coding = coding.coding;
        patch.distinct = static_cast<uint16_t>(distinct);
    });
    return fewest;
}

} // namespace

template <class T>
PatchMatrix<T>::PatchMatrix(const Device &device, const Patching &patching, const int *old_of_new)
    : run_(patching.items().run), threads_(patching.shape().threads),
      cuts_(device, patching.cuts()) {
    const Items items = patching.items();
    const std::vector<ValueCensus> censuses = count_values<T>(device, items, cuts_);
    std::vector<Patch> patches;
    Places codes(patch_unit);
    Places values(patch_unit);
    int most_columns = 0;
    int most_distinct = 0;
    for (int i = 0; i < patching.count(); i++) {
        Patch patch = share_out(patching.cuts()[i], patching.cuts()[i + 1], patching.columns()[i],
                                run_, threads_);
        const SharedLayout layout(patch.groups, patch.rows, run_, sizeof(T));
        const auto room =
            static_cast<int>(patching.shape().shared_bytes / sizeof(T) - layout.dictionary);
        patch.values =
            values.take(to_whole_lines(choose_coding<T>(patch, run_, censuses[i], room)));
        patch.codes = codes.take(to_whole_lines(patch.items(run_) * int64_t{sizeof(ItemCode)}));
        shared_bytes_ = std::max(shared_bytes_, (layout.dictionary + patch.distinct) * sizeof(T));
        most_columns = std::max<int>(most_columns, patch.columns);
        most_distinct = std::max<int>(most_distinct, patch.distinct);
        patches.push_back(patch);
    }
    chunks_ = Array<Chunk>(device, list_split_rows(patches));
    patches_ = Array<Patch>(device, patches);
    first_rows_ = Array<uint16_t>(device, patches_.size() * threads_);
    const int stride = groups_for(most_columns, run_);
    const Array<int> lists(device, patches_.size() * stride * group_columns);
    codes_ = Array<char>(device, codes.size());
    values_ = Array<char>(device, values.size());
    device.launch(write_codes_kernel,
                  {patches_.size(), max_patch_threads,
                   BlockSet<unsigned>::slots_for(most_columns) * sizeof(unsigned)},
                  items, cuts_.data(), patches_.data(), threads_, sizeof(T), lists.data(), stride,
                  first_rows_.data(), codes_.data());
    device.launch(write_values_kernel<T>,
                  {patches_.size(), max_patch_threads,
                   BlockSet<BitsOf<T>>::slots_for(most_distinct) * sizeof(T)},
                  items, cuts_.data(), patches_.data(), values_.data());
    columns_ = ColumnLists(device, lists, stride, nullptr);
    if (old_of_new)
        original_columns_ = ColumnLists(device, lists, stride, old_of_new);
    describe(patches);
}

template <class T>
void PatchMatrix<T>::open_values(const Device &device, const spr_matrix *positions,
                                 size_t value_size, spri_value_slots *slots) {
    std::vector<Patch> patches = patches_.download(device);
    Places places(patch_unit);
    for (Patch &patch : patches) {
        patch.coding = value_size == sizeof(T) ? ValueCoding::stored : ValueCoding::singles;
        patch.distinct = 0;
        patch.values = places.take(element_bytes(patch, run_, static_cast<int>(value_size)));
    }
    const int64_t count = places.size() / static_cast<int64_t>(value_size);
    Array<Patch> opened(device, patches);
    Array<char> values(device, places.size());
    const Array<int> starts = count_items(device, Csr(positions), run_);
    Device::require(
        spri_buffer_create(device.context, count, sizeof(int), &slots->sources, device.error));
    device.launch(write_sources_kernel, {opened.size(), max_patch_threads},
                  Items{Csr(positions), starts.data(), run_}, cuts_.data(), opened.data(),
                  static_cast<int>(value_size), static_cast<int *>(slots->sources.data));
    describe(patches);
    patches_ = std::move(opened);
    values_ = std::move(values);
    slots->values = values_.data();
    slots->count = count;
}

template <class T>
size_t PatchMatrix<T>::bytes() const {
    return cuts_.bytes() + patches_.bytes() + first_rows_.bytes() + columns_.bytes() +
           codes_.bytes() + values_.bytes() + chunks_.bytes();
}

template <class T>
void PatchMatrix<T>::describe(const std::vector<Patch> &patches) {
    description_ = std::to_string(patches.size()) + " patches";
    if (run_ > 1)
        description_ += ", runs of " + std::to_string(run_);
    for_each_value_coding<T>([&](auto coding) {
        const auto count = std::count_if(patches.begin(), patches.end(), [&](const Patch &patch) {
            return patch.coding == coding.coding;
        });
        if (count > 0)
            description_ += ", " + std::to_string(count) + " with " + coding.name;
    });
    if (chunks_.size() > 0)
        description_ += ", long rows in " + std::to_string(chunks_.size()) + " chunks";
}

template class PatchMatrix<float>;
template class PatchMatrix<double>;
template class PatchMatrix<Complex<float>>;
template class PatchMatrix<Complex<double>>;

} // namespace spri
