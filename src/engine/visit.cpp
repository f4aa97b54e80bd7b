#include "engine/visit.hpp"

#include <algorithm>
#include <mutex>

#include "engine/distribute.hpp"
#include "engine/gpu/group_sums.hpp"

namespace restrap {

std::vector<Tails> count_tails(const Visit& visit, const std::optional<Key>& key, uint64_t count,
                               const Workers& workers, std::span<const std::span<double>> kept) {
  const uint64_t batches = batches_of(count);
  const uint64_t per_job = std::clamp<uint64_t>(batches / 256, 1, 256);
  const double work = 8 * visit.nanoseconds;  // in rows of a bootstrap
  workers.progress().expect(work * static_cast<double>(count));
  std::vector<Tails> tails(visit.observed.size());
  std::mutex mutex;
  std::optional<GpuGroupSums> on_gpu;
  Range window{0, batches};
  auto job = [&, statistics = visit.statistics,
              arrangements = Arrangements(visit.permutations, key),
              values = std::vector<LaneValues>(std::max(tails.size(), kept.size())),
              own = tails](size_t index) mutable {
    std::ranges::fill(own, Tails());
    const uint64_t start = window.begin + index * per_job;
    for (uint64_t batch = start; batch < std::min(window.end, start + per_job); ++batch) {
      const uint64_t first = batch * kLanes;
      const size_t lanes = std::min<uint64_t>(kLanes, count - first);
      arrangements.select({batch, lanes},
                          on_gpu ? on_gpu->of(batch) : std::span<const LaneValues>());
      statistics(arrangements, values);
      for (size_t i = 0; i < own.size(); ++i)
        own[i].add(visit.observed[i], {values[i].data(), lanes});
      for (size_t i = 0; i < kept.size() && first < kept[i].size(); ++i)
        std::copy_n(values[i].begin(), std::min(lanes, kept[i].size() - first), &kept[i][first]);
      workers.progress().advance(work * static_cast<double>(lanes));
    }
    const std::lock_guard lock(mutex);
    for (size_t i = 0; i < own.size(); ++i) tails[i].add(own[i]);  // whole numbers, in any order
  };
  if (workers.gpu() != nullptr && !visit.summed.summands.empty()) {
    on_gpu.emplace(visit.permutations, key, count, visit.summed, workers);
    while ((window = on_gpu->next()).size() > 0)
      workers.for_each((window.size() + per_job - 1) / per_job, false, job);
    return tails;
  }
  distribute(workers, (batches + per_job - 1) / per_job, visit.permutations.labels.size() > 100'000,
             std::move(job), [&](Range jobs, Transfer& transfer) {
               for (Tails& each : tails)
                 transfer.total(each, [](Tails& sum, const Tails& share) { sum.add(share); });
               for (const auto values : kept)
                 transfer.items(items_of(jobs, per_job * kLanes, values));
             });
  return tails;
}

}  // namespace restrap
