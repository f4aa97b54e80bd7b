#include "method/validation/rounds.hpp"

#include "engine/distribute.hpp"

namespace restrap {

Predictions predict_round(const Predictor& predictor, const Response& response, const Round& round,
                          const Workers& workers) {
  Predictions out{Vector(round.held.size()), Vector(response.classes == 2 ? round.held.size() : 0)};
  const Loop loop = [&](size_t count, size_t each, const auto& job) {
    workers.for_each((count + each - 1) / each, false, [&](size_t index) {
      job({index * each, std::min(count, (index + 1) * each)});
    });
  };
  std::vector<uint8_t> done(round.folds.size());
  if (predictor.shortcut) predictor.shortcut(round, loop, out, done);
  std::vector<Row> left = folds_left(done);
  workers.progress().advance(static_cast<double>(done.size() - left.size()));
  const auto refit = [&](size_t index) {
    const Row fold = left[index];
    predictor.refit(round.train(fold), round.test(fold), part_of(out, round.folds[fold]));
    workers.progress().advance(1);
  };
  distribute(workers, left.size(), true, refit, [&](Range jobs, Transfer& transfer) {
    for (const Row fold : items_of(jobs, 1, left)) {
      const Predicted made = part_of(out, round.folds[fold]);
      transfer.items(made.values);
      transfer.items(made.scores);
    }
  });
  return out;
}

void for_each_round(size_t count, const Workers& workers,
                    const std::function<void(size_t, const Workers&)>& job) {
  if (count >= width_of(workers)) {
    return distribute_nested(workers, count, [&](size_t index) { job(index, workers.alone()); });
  }
  for (size_t index = 0; index < count; ++index) job(index, workers);
}

}  // namespace restrap
