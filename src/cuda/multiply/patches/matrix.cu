// Encoding a CSR in patches: the host lays them out, and a block writes each.
#include "cuda/multiply/patches/matrix.cuh"

#include "cuda/multiply/patches/encode.cuh"

#include <functional>

namespace spri {
namespace {

int64_t to_whole_lines(int64_t bytes) {
    constexpr int line_bytes = 128;
    return spri_ceil_div(bytes, line_bytes) * line_bytes;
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
std::vector<ValueCensus> count_values(const Device &device, const Deal &deal, PatchShape shape) {
    const auto patches = static_cast<int64_t>(deal.patches.size());
    const bool has_values = deal.items.a.values.size > 0;
    if constexpr (std::is_floating_point_v<T>)
        if (has_values) {
            const Array<ValueCensus> censuses(device, patches);
            using Set = BlockSet<BitsOf<T>>;
            const int limit = Set::fitting(device, max_distinct);
            device.launch(count_values_kernel<T>,
                          {patches, max_patch_threads, Set::slots_for(limit) * sizeof(T)},
                          deal.items, deal.cuts.data(), limit,
                          shape.shortens_exponents && deal.items.run == 1, censuses.data());
            return censuses.download(device);
        }
    return std::vector<ValueCensus>(patches,
                                    {has_values ? max_distinct + 1 : 0, false, 0, max_distinct});
}

template <class T>
int64_t code_bytes(const Patch &patch, int run) {
    return patch.items() * item_bytes<T>(patch, run).code;
}

template <class T>
int64_t value_bytes(const Patch &patch, int run) {
    return patch.items() * item_bytes<T>(patch, run).values + patch.distinct * int64_t{sizeof(T)};
}

// Gives the patch the coding that takes the fewest bytes, and returns its shared memory.
template <class T>
size_t choose_coding(const Device &device, Patch &patch, int run, PatchShape shape,
                     ValueCensus census) {
    const SharedLayout layout(patch.groups, patch.rows, run, shape.pairs, sizeof(T));
    const int room = BlockSet<BitsOf<T>>::fitting(
        device, static_cast<int>(shape.shared_bytes / sizeof(T) - layout.dictionary));
    const auto bytes_of = [&](const Patch &each) {
        return code_bytes<T>(each, run) + value_bytes<T>(each, run);
    };
    if (layout.places > PatchShortExponents::most_places)
        census.outliers = max_distinct;
    patch.coding = ValueCoding::stored;
    patch.exponent = static_cast<uint16_t>(census.exponent);
    for_each_value_coding<T>(run, shape.pairs, [&](auto coding) {
        Patch other = patch;
        other.coding = coding.coding;
        other.distinct = static_cast<uint16_t>(coding.dictionary_size(census));
        if (coding.suits(census) && other.distinct <= room && bytes_of(other) < bytes_of(patch))
            patch = other;
    });
    return (layout.dictionary + patch.distinct) * sizeof(T);
}

// Gives each patch its `part` of a new array.
template <class BytesOf>
Array<char> allot(const Device &device, std::vector<Patch> &patches, char *Patch::*part,
                  BytesOf bytes_of) {
    int64_t bytes = 0;
    for (const Patch &patch : patches)
        bytes += to_whole_lines(bytes_of(patch));
    Array<char> array(device, bytes);
    char *next = array.data();
    for (Patch &patch : patches)
        patch.*part = std::exchange(next, next + to_whole_lines(bytes_of(patch)));
    return array;
}

template <class Of>
int most_of(const std::vector<Patch> &patches, Of of) {
    int most = 0;
    for (const Patch &patch : patches)
        most = std::max<int>(most, of(patch));
    return most;
}

// Indices, all -1 at first.
int *create_map(const Device &device, int64_t count, spri_buffer *map) {
    Device::require(spri_buffer_create(device.context, count, sizeof(int), map, device.error));
    device.fill_bytes(map->data, UINT8_MAX, count * sizeof(int));
    return static_cast<int *>(map->data);
}

} // namespace

template <class T>
PatchMatrix<T>::PatchMatrix(const Device &device, const Patching &patching, spr_type storage,
                            spri_mirroring mirroring, const int *old_of_new)
    : run_(patching.items().run), shape_(patching.shape()), storage_(storage),
      mirroring_(mirroring), cuts_(patching.cuts()), column_counts_(patching.columns()) {
    Deal deal(device, patching.items(), cuts_, shape_.threads,
              {storage, patching.items().a.values.data, nullptr, mirroring});
    std::vector<Patch> &patches = deal.patches;
    chunks_ = Array<Chunk>(device, complete(patches));
    const std::vector<ValueCensus> censuses = count_values<T>(device, deal, shape_);
    for (Patch &patch : patches)
        shared_bytes_ = std::max(
            shared_bytes_, choose_coding<T>(device, patch, run_, shape_, censuses[patch.stretch]));
    // Even, so that each list's headers start at a multiple of 16 bytes.
    const int stride = (most_of(patches, std::mem_fn(&Patch::groups)) / 2 + 1) * 2;
    const Array<int> lists(device, patching.count() * int64_t{stride} * group_columns);
    encoded_ = write_codes(device, deal, lists.data(), stride);
    const int most_distinct = most_of(patches, std::mem_fn(&Patch::distinct));
    device.launch(write_values_kernel<T>,
                  {patching.count(), max_patch_threads,
                   BlockSet<BitsOf<T>>::slots_for(most_distinct) * sizeof(T)},
                  deal.items, deal.cuts.data(), encoded_.patches.data());
    columns_ = ColumnLists(device, lists, stride, nullptr);
    if (old_of_new)
        original_columns_ = ColumnLists(device, lists, stride, old_of_new);
    describe(deal);
}

// Adds what the cuts decide to patches that have been dealt, and returns their chunks. With pairs
// the largest go first, so that the halves of an overfull part follow each other in one wave.
template <class T>
std::vector<Chunk> PatchMatrix<T>::complete(std::vector<Patch> &patches) const {
    for (size_t i = 0; i < patches.size(); i++) {
        patches[i].stretch = static_cast<int>(i);
        patches[i].columns = static_cast<uint16_t>(column_counts_[i]);
        patches[i].groups = static_cast<uint16_t>(groups_for(column_counts_[i], run_));
    }
    const std::vector<Chunk> chunks = list_split_rows(patches);
    const auto entries_of = [&](const Patch &patch) {
        return cuts_[patch.stretch + 1].item - cuts_[patch.stretch].item;
    };
    if (shape_.pairs)
        std::stable_sort(patches.begin(), patches.end(), [&](const Patch &a, const Patch &b) {
            return entries_of(a) > entries_of(b);
        });
    return chunks;
}

// For patches that have their codings. The values only get their room.
template <class T>
EncodedItems PatchMatrix<T>::write_codes(const Device &device, Deal &deal, int *lists,
                                         int stride) const {
    EncodedItems encoded;
    encoded.codes = allot(device, deal.patches, &Patch::codes,
                          [&](const Patch &patch) { return code_bytes<T>(patch, run_); });
    encoded.values = allot(device, deal.patches, &Patch::values,
                           [&](const Patch &patch) { return value_bytes<T>(patch, run_); });
    encoded.patches = Array<Patch>(device, deal.patches);
    encoded.first_rows = Array<uint16_t>(device, encoded.patches.size() * shape_.threads);
    const int most_columns = most_of(deal.patches, std::mem_fn(&Patch::columns));
    device.launch(write_codes_kernel,
                  {encoded.patches.size(), max_patch_threads,
                   BlockSet<unsigned>::slots_for(most_columns) * sizeof(unsigned)},
                  deal.items, deal.cuts.data(), encoded.patches.data(), shape_.threads, lists,
                  stride, encoded.first_rows.data());
    return encoded;
}

template <class T>
void PatchMatrix<T>::open_values(const Device &device, const spr_matrix *positions,
                                 spri_value_slots *slots) {
    const Csr a(positions);
    const Array<int> starts = count_items(device, a, run_);
    Deal deal(device, {a, starts.data(), run_, shape_.pairs, sizeof(T), nullptr}, cuts_,
              shape_.threads,
              {storage_, slots->coming, static_cast<const int *>(a.values.data), mirroring_});
    complete(deal.patches);
    const auto value_size = static_cast<int>(spr_type_size(storage_));
    for (Patch &patch : deal.patches)
        patch.coding = value_size == sizeof(T) ? ValueCoding::stored : ValueCoding::singles;
    EncodedItems opened = write_codes(device, deal, nullptr, 0);
    slots->count = opened.values.size() / value_size;
    slots->values = opened.values.data();
    slots->mirroring = mirroring_;
    int *sources = create_map(device, slots->count, &slots->sources);
    int *mirrors =
        shape_.pairs && slots->coming ? create_map(device, slots->count, &slots->mirrors) : nullptr;
    device.launch(write_sources_kernel, {opened.patches.size(), max_patch_threads}, deal.items,
                  deal.cuts.data(), opened.patches.data(), value_size, sources, mirrors);
    describe(deal);
    encoded_.patches.copy(device, opened.patches);
    encoded_.first_rows.copy(device, opened.first_rows);
    encoded_.codes = std::move(opened.codes);
    encoded_.values = std::move(opened.values);
}

template <class T>
size_t PatchMatrix<T>::bytes() const {
    return encoded_.patches.bytes() + encoded_.first_rows.bytes() + encoded_.codes.bytes() +
           encoded_.values.bytes() + columns_.bytes() + chunks_.bytes();
}

template <class T>
void PatchMatrix<T>::describe(const Deal &deal) {
    const std::vector<Patch> &patches = deal.patches;
    description_ = std::to_string(patches.size()) + " patches";
    if (run_ > 1)
        description_ += ", runs of " + std::to_string(run_);
    if (shape_.pairs)
        description_ +=
            ", " + std::to_string(200 * int64_t{deal.images} / cuts_.back().item) + "% in pairs";
    for_each_value_coding<T>(1, false, [&](auto coding) {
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
