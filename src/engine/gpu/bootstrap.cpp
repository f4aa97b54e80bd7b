#include "engine/gpu/bootstrap.hpp"

#include <algorithm>

#include "engine/gpu/device/kernels.hpp"
#include "engine/gpu/sums.hpp"
#include "engine/routes/sums.hpp"

namespace restrap {

class GpuBootstrap::OfPart {
 public:
  OfPart(const Design& design, std::shared_ptr<const BootstrapSums> plan, size_t room,
         const Workers& workers)
      : plan_(std::move(plan)),
        workers_(workers),
        rows_per_unit_(static_cast<double>(design.rows) / static_cast<double>(design.units())),
        sums_(plan_->summands(), cut(design), design.strata.size(), room, workers),
        draws_there_(*workers.gpu()),
        wanted_there_(*workers.gpu()),
        short_by_(*workers.gpu()),
        streams_(*workers.gpu()) {}

  const GpuSums& sums() const { return sums_; }

  void sum(Range batches) {
    shares_.assign(batches.size(), std::nullopt);
    sums_.sum(batches, [this](const gpu::SumGrid& grid, Range slab) { weigh(grid, slab); });
  }

 private:
  struct Chunk {
    uint32_t stratum, index, size;
  };

  std::vector<gpu::Piece> cut(const Design& design) {
    std::vector<gpu::Piece> pieces;
    for (uint32_t stratum = 0; stratum < design.strata.size(); ++stratum) {
      const Chunks& chunks = plan_->strata()[stratum].chunks();
      for (uint32_t index = 0; index < chunks.count(); ++index) {
        const auto size = static_cast<uint32_t>(chunks[index].size());
        pieces.push_back({static_cast<uint32_t>(design.strata[stratum].begin + chunks[index].begin),
                          size, stratum});
        chunks_.push_back({stratum, index, size});
      }
    }
    return pieces;
  }

  // The binomials need logarithms, which a GPU rounds otherwise, so they stay on the CPU.
  std::vector<LaneTotals> share_out(const gpu::SumGrid& grid, std::span<const Chunk> chunks) {
    std::vector<LaneTotals> wanted(chunks.size() * grid.batches);
    workers_.for_each(grid.batches, false, [&](size_t batch) {
      for (size_t i = 0; i < chunks.size(); ++i) {
        if (chunks[i].index == 0)
          shares_[batch] = plan_->strata()[chunks[i].stratum].shares(grid.first_batch + batch);
        wanted[i * grid.batches + batch] = shares_[batch]->next();
      }
    });
    return wanted;
  }

  void weigh(const gpu::SumGrid& grid, Range slab) {
    static_assert(sizeof(gpu::PieceDraws) <= GpuSums::kSpareBytes);
    const auto chunks = slab.of(std::span(chunks_));
    std::vector<gpu::PieceDraws> draws;
    for (const Chunk& chunk : chunks) {
      const LaneBootstrap& stratum = plan_->strata()[chunk.stratum];
      draws.emplace_back(stratum.key(), chunk.index, stratum.table());
    }
    const size_t threads = grid.cells() * gpu::kStreams;
    const gpu::StreamCounts counts{grid, draws_there_.upload(draws),
                                   wanted_there_.upload(share_out(grid, chunks)),
                                   short_by_.resize(grid.cells()), streams_.resize(threads)};
    workers_.gpu()->run({counts}, threads);
    workers_.gpu()->run({gpu::TopUp{grid, counts.short_by, counts.streams}}, threads);
    workers_.progress().advance(rows_per_unit_ *
                                static_cast<double>(grid.units * grid.batches * kLanes));
  }

  std::shared_ptr<const BootstrapSums> plan_;
  const Workers& workers_;
  double rows_per_unit_;
  std::vector<Chunk> chunks_;
  GpuSums sums_;
  std::vector<std::optional<ChunkShares>> shares_;
  GpuArray<gpu::PieceDraws> draws_there_;
  GpuArray<LaneTotals> wanted_there_;
  GpuArray<LaneTotals> short_by_;
  GpuArray<Generator> streams_;
};

bool GpuBootstrap::serves(const Plan& plan) {
  return std::ranges::all_of(plan.parts(), [](const Part& part) {
    const Design& design = part.design();
    return !part.leaves_if_all<SumLeaf>().empty() &&
           design.has_only(kStrata | (design.clustered() ? kClusters | kCounts : 0));
  });
}

GpuBootstrap::GpuBootstrap(const Plan& plan, const Key& key, size_t batches, bool errors,
                           const Workers& workers)
    : batches_(batches) {
  const auto choose = [&](const PartJob& job) -> Route {
    const auto sums = BootstrapSums::of(job);
    if (!sums || sums->summands().empty()) {
      workers.note_shortcut("the bootstrap of data with few distinct rows");
      return fastest_route(job);
    }
    const OfPart& part = *parts_.emplace_back(std::make_unique<OfPart>(
        job.part.design(), sums, workers.gpu()->room() / plan.parts().size(), workers));
    return [&part, sums](Batch batch, Evaluator& evaluator) {
      const size_t width = sums->summands().size();
      for (size_t stratum = 0; stratum < sums->strata().size(); ++stratum)
        sums->add_stratum(stratum, part.sums().of(batch.index).subspan(stratum * width, width),
                          evaluator);
    };
  };
  route_ = bootstrap_route(plan, key, errors, workers.progress(), choose);
}

GpuBootstrap::~GpuBootstrap() = default;

Range GpuBootstrap::next() {
  size_t size = batches_ - window_.end;
  for (const auto& part : parts_) size = std::min(size, part->sums().window());
  window_ = {window_.end, window_.end + size};
  for (size_t i = 0; size > 0 && i < parts_.size(); ++i) parts_[i]->sum(window_);
  return window_;
}

}  // namespace restrap
