#include "cuda/core/team.cuh"

namespace spri {
namespace {

constexpr int work_per_lane = 3;      // of a mean item
constexpr int work_per_ring_cell = 8; // so that the ring takes 10 bytes for each 32 of a pattern
constexpr int shared_bytes_per_lane = cells_per_lane * (sizeof(spri_cell) + sizeof(int32_t) / 2);

Grid grid_of(int64_t blocks, int threads, const spri_workload &load) {
    Grid grid{blocks, threads,
              static_cast<size_t>(load.most_keys > 0 ? threads * shared_bytes_per_lane : 0)};
    grid.starts_early = true;
    return grid;
}

} // namespace

TeamLaunch::TeamLaunch(const Device &device, const spri_workload &load) {
    const int64_t resident = device.limits().resident_threads();
    const int64_t wanted = std::max(spri_likely_work(load) / work_per_lane, resident);
    teams = {load.items, load.most_keys, fewest_lanes, 0, nullptr, {}};
    while (teams.lanes < warp_size && load.items * teams.lanes < wanted)
        teams.lanes *= 2;
    teams.items_per_block = static_cast<int>(std::clamp<int64_t>(
        load.items * block_size / resident, block_size / teams.lanes, block_size));
    of_teams = grid_of(spri_ceil_div(load.items, teams.items_per_block), block_size, load);
    if (teams.fits(load.most_work, warp_size))
        return;

    int lanes = 2 * warp_size;
    while (lanes < most_lanes && !teams.fits(load.most_work, lanes) &&
           2 * lanes * shared_bytes_per_lane <= device.limits().dynamic_shared_bytes())
        lanes *= 2;
    const int64_t tasks = std::min(load.items, load.work / (cells_per_lane * warp_size / 2));
    of_blocks = grid_of(std::min(resident / lanes, tasks), lanes, load);

    const int64_t largest = int64_t{1} << spri_tally_bits(std::min(load.most_keys, load.most_work));
    Ring &ring = teams.ring;
    ring.size = largest * spri_ceil_div(spri_likely_work(load) + 1, work_per_ring_cell * largest);
    const int64_t cells = largest > cells_per_lane * lanes ? ring.size + largest : 0;
    const size_t zeroed = sizeof *ring.counters + cells * sizeof *ring.cells;
    memory_ = Array<char>(device, zeroed + tasks * sizeof(Task) + cells / 2 * sizeof *ring.used);
    device.fill_bytes(memory_.data(), 0, zeroed);
    ring.counters = reinterpret_cast<Ring::Counters *>(memory_.data());
    ring.cells = reinterpret_cast<spri_cell *>(ring.counters + 1);
    teams.large = reinterpret_cast<Task *>(ring.cells + cells);
    ring.used = reinterpret_cast<int32_t *>(teams.large + tasks);
}

} // namespace spri
