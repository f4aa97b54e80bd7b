#include "engine/routes/callback.hpp"

#include "base/simd/indices.hpp"
#include "design/schemes/chunks.hpp"
#include "design/schemes/draws.hpp"
#include "statistic/leaves/callback_leaf.hpp"

namespace restrap {
namespace {

// One queue for each leaf of a part, all fed the same rows.
class Queues {
 public:
  Queues(std::span<const CallbackLeaf* const> leaves, size_t part) : part_(part) {
    for (const CallbackLeaf* leaf : leaves) queues_.emplace_back(*leaf);
  }

  void start(size_t rows, size_t lane, Evaluator& evaluator) {
    for (size_t leaf = 0; leaf < queues_.size(); ++leaf) {
      queues_[leaf].start(rows, evaluator.leaf(part_, leaf)[lane]);
    }
  }
  void append(std::span<const Row> rows, size_t first = 0) {
    for (CallbackLeaf::Queue& queue : queues_) queue.append(rows, first);
  }
  void add(std::span<const Row> rows, size_t lane, Evaluator& evaluator) {
    start(rows.size(), lane, evaluator);
    append(rows);
  }
  void flush() {
    for (CallbackLeaf::Queue& queue : queues_) queue.flush();
  }

 private:
  size_t part_;
  std::vector<CallbackLeaf::Queue> queues_;
};

// The rows that `draw_with_replacement` would count, without the detour through their counts.
void append_drawn_rows(const Design& design, Randomness& random, Queues& queues) {
  for (const Range stratum : design.strata) {
    const Chunks chunks(stratum.size());
    size_t left = stratum.size();
    for (size_t index = 0; index < chunks.count(); ++index) {
      const Range chunk = chunks[index];
      const size_t draws = chunks.take_draws(chunk, left, random.scalar);
      queues.append(draw_indices(random.vector, chunk.size(), draws, random.indices),
                    stratum.begin + chunk.begin);
    }
  }
}

void list_member_rows(const Design& design, std::span<const Members> members, size_t lane,
                      std::vector<Row>& rows) {
  rows.resize(design.rows + 1);
  size_t filled = 0;
  for (size_t unit = 0; unit < members.size(); ++unit) {
    const Range own = design.rows_of(unit);
    for (size_t row = own.begin; row < own.end; ++row) {
      rows[filled] = row;
      filled += members[unit] >> lane & 1U;
    }
  }
  rows.resize(filled);
}

}  // namespace

Route callback_route(const PartJob& job) {
  const auto leaves = job.part.leaves_if_all<CallbackLeaf>();
  if (leaves.empty() || job.errors) return {};
  return [job, queues = Queues(leaves, job.index), draw = std::optional<Draw>()](
             Batch batch, Evaluator& evaluator) mutable {
    const Design& design = job.part.design();
    Randomness random(job.key, batch.index);
    for (size_t lane = 0; lane < batch.lanes; ++lane) {
      job.progress.poll();
      if (design.has_only(kStrata)) {
        queues.start(design.rows, lane, evaluator);
        append_drawn_rows(design, random, queues);
      } else {
        if (!draw) draw.emplace(design);
        redraw(random, *draw);
        queues.add(draw->rows_in_order(), lane, evaluator);
      }
    }
    job.progress.poll();
    queues.flush();
  };
}

GroupRoute group_callback_route(const GroupJob& job) {
  const auto leaves = job.part.leaves_if_all<CallbackLeaf>();
  if (leaves.empty() || job.errors || !job.part.design().counts.empty()) return {};
  return [job, queues = Queues(leaves, 0), rows = std::vector<Row>()](
             std::span<const Members> members, size_t lanes, Evaluator& evaluator) mutable {
    for (size_t lane = 0; lane < lanes; ++lane) {
      job.progress.poll();
      list_member_rows(job.part.design(), members, lane, rows);
      queues.add(rows, lane, evaluator);
    }
    job.progress.poll();
    queues.flush();
  };
}

}  // namespace restrap
