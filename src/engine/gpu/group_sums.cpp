#include "engine/gpu/group_sums.hpp"

#include "design/schemes/chunks.hpp"
#include "engine/gpu/device/kernels.hpp"

namespace restrap {
namespace {

std::vector<gpu::Piece> pieces_of(size_t units, size_t groups) {
  const Chunks chunks(units);
  std::vector<gpu::Piece> pieces;
  for (size_t index = 0; index < chunks.count(); ++index) {
    for (uint32_t group = 0; group < groups; ++group) {
      pieces.push_back({static_cast<uint32_t>(chunks[index].begin),
                        static_cast<uint32_t>(chunks[index].size()), group});
    }
  }
  return pieces;
}

}  // namespace

GpuGroupSums::GpuGroupSums(const PermutationScheme& permutations, const std::optional<Key>& key,
                           uint64_t count, const GroupSummands& summed, const Workers& workers)
    : gpu_(*workers.gpu()),
      first_group_(summed.first_group),
      labels_(permutations, key, count, gpu_),
      sums_(summed.summands,
            pieces_of(permutations.labels.size(), permutations.groups - first_group_),
            permutations.groups - first_group_, gpu_.room() / 2, workers) {}

Range GpuGroupSums::next() {
  const gpu::LabelWindow& window = labels_.next(sums_.window(), gpu_.room() / 4);
  const Range batches{window.first.index, window.first.index + window.batches};
  if (window.batches == 0) return batches;
  sums_.sum(batches, [&](const gpu::SumGrid& grid, Range /*pieces*/) {
    gpu_.run({gpu::SumMembers{grid, window, first_group_}}, grid.cells() * gpu::kStreams);
  });
  return batches;
}

}  // namespace restrap
