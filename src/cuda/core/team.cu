#include "cuda/core/team.cuh"

namespace spri {

TeamGrid plan_teams(const Device &device, const spri_loop_call &call) {
    const int64_t items = std::max<int64_t>(call.count, 1);
    const int64_t threads = device.limits().resident_threads();
    const int64_t work = spri_likely_work(call.load);
    int lanes = fewest_lanes;
    while (lanes < warp_size && (items * lanes * work_per_lane < work || items * lanes < threads))
        lanes *= 2;
    // Large items get a block each.
    const int64_t fewest = work > items * warp_size * work_per_lane ? 1 : block_size / lanes;
    return {
        call.count, call.load.most_keys, lanes,
        static_cast<int>(std::clamp<int64_t>(items * block_size / threads, fewest, block_size))};
}

GiantRoom::GiantRoom(const Device &device, const spri_loop_call &call) {
    if (2 * call.load.most_keys <= shared_cells)
        return;
    // Their cells take about a byte for each unit of work.
    const int bits = spri_tally_bits(call.load.most_keys);
    blocks = std::clamp<int64_t>(call.load.work / static_cast<int64_t>(sizeof(spri_cell)) >> bits,
                                 1, device.limits().resident_threads() / block_size);
    zeroed_ = Array<spri_cell>(device, 1 + (blocks << bits));
    used_ = Array<int32_t>(device, blocks << bits >> 1);
    tasks_ = Array<Task>(device, 2 * call.load.work / shared_cells + 1);
    device.fill_bytes(zeroed_.data(), 0, zeroed_.bytes());
    giants = {&zeroed_.data()->sum, tasks_.data(), bits, zeroed_.data() + 1, used_.data()};
}

} // namespace spri
