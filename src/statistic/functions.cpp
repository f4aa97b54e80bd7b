// The forms of a caller's function, each turned into the one that the engine calls.
#include <memory>
#include <mutex>
#include <string_view>
#include <unordered_map>

#include "statistic/leaves/callback_leaf.hpp"

namespace restrap {
namespace {

// Every statistic of a verb sees the same resamples, so a batch's contents say whether it has been
// seen before, whatever drew it.
class SharedCalls {
 public:
  using Answer = std::shared_ptr<const std::vector<double>>;

  SharedCalls(Statistic::Vectorised function, size_t width)
      : function_(std::move(function)), width_(width) {}

  Answer operator()(const Resamples& resamples) {
    const uint64_t key = fingerprint(resamples);
    if (Answer answer = recall(key)) return answer;
    auto values = std::make_shared<std::vector<double>>(resamples.count * width_);
    function_(resamples, *values);
    const std::lock_guard lock(mutex_);
    bytes_ += sizeof(double) * values->size() + kBytesAnEntry;
    if (bytes_ <= kMostBytes) known_.emplace(key, values);
    return values;
  }

 private:
  static constexpr size_t kMostBytes = size_t{256} << 20U;
  static constexpr size_t kBytesAnEntry = 128;

  static uint64_t fingerprint(const Resamples& resamples) {
    uint64_t key = resamples.count;
    for (const auto column : resamples.columns) {
      const std::string_view bytes(reinterpret_cast<const char*>(column.data()),
                                   column.size_bytes());
      key = key * 0x9E3779B97F4A7C15 + std::hash<std::string_view>()(bytes);
    }
    return key;
  }

  Answer recall(uint64_t key) {
    const std::lock_guard lock(mutex_);
    const auto found = known_.find(key);
    return found == known_.end() ? nullptr : found->second;
  }

  Statistic::Vectorised function_;
  size_t width_;
  std::mutex mutex_;
  std::unordered_map<uint64_t, Answer> known_;
  size_t bytes_ = 0;
};

}  // namespace

void OneAtATime::operator()(const Resamples& resamples, std::span<double> values) const {
  std::vector<std::span<const double>> one(resamples.columns.size());
  for (size_t index = 0; index < resamples.count; ++index) {
    for (size_t column = 0; column < one.size(); ++column) {
      one[column] = resamples.columns[column].subspan(index * resamples.rows, resamples.rows);
    }
    values[index] = function(one);
  }
}

Statistic::Statistic(std::string name, std::vector<std::string> columns, Function function)
    : Statistic(std::move(name), std::move(columns), OneAtATime{std::move(function)}) {}

Statistics components(const std::vector<std::string>& names,
                      const std::vector<std::string>& columns, Statistic::Vectorised function) {
  const size_t width = names.size();
  const auto calls = std::make_shared<SharedCalls>(std::move(function), width);
  Statistics all;
  for (size_t component = 0; component < width; ++component) {
    all.list.emplace_back(names[component], columns,
                          [=](const Resamples& resamples, std::span<double> values) {
                            const SharedCalls::Answer answer = (*calls)(resamples);
                            for (size_t i = 0; i < values.size(); ++i)
                              values[i] = (*answer)[i * width + component];
                          });
  }
  return all;
}

}  // namespace restrap
