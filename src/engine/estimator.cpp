#include "engine/estimator.hpp"

#include "engine/distribute.hpp"

namespace restrap {
namespace {

Workers::Job batch_filler(const Estimator& estimator, const Replication& task, Progress& progress,
                          std::vector<Replicates>& all) {
  all.resize(task.outputs);
  for (Replicates& each : all) {
    each.values.resize(task.count);
    each.errors.resize(task.errors ? task.count : 0);
  }
  return [&, estimator, outputs = std::vector<BatchOutput>(all.size())](size_t index) mutable {
    for (size_t k = 0; k < all.size(); ++k) {
      outputs[k] = {items_of({index, index + 1}, kLanes, all[k].values),
                    items_of({index, index + 1}, kLanes, all[k].errors)};
    }
    estimator({index, outputs[0].values.size()}, outputs);
    progress.advance(task.work * static_cast<double>(outputs[0].values.size()));
  };
}

}  // namespace

std::vector<Replicates> replicate(const Estimator& estimator, const Replication& task,
                                  const Workers& workers) {
  std::vector<Replicates> all;
  distribute(workers, batches_of(task.count), task.is_long,
             batch_filler(estimator, task, workers.progress(), all),
             [&](Range batches, Transfer& transfer) {
               for (Replicates& each : all) {
                 transfer.items(items_of(batches, kLanes, each.values));
                 transfer.items(items_of(batches, kLanes, each.errors));
               }
             });
  return all;
}

std::vector<Replicates> replicate(const Estimator& estimator, const Replication& task,
                                  const Workers& workers, const std::function<Range()>& next) {
  std::vector<Replicates> all;
  const Workers::Job fill = batch_filler(estimator, task, workers.progress(), all);
  for (Range window{}; (window = next()).size() > 0;)
    workers.for_each(window.size(), false, [fill, window](size_t i) { fill(window.begin + i); });
  return all;
}

}  // namespace restrap
