#include "engine/workers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <stdexcept>

namespace restrap {
namespace {

TEST(WorkersLoop, CallsEachIndexOnce) {
  Progress progress;
  for (const unsigned threads : {1, 2, 7}) {
    for (const size_t count : {0, 1, 5, 10'001}) {
      for (const bool is_long : {false, true}) {
        std::vector<std::atomic<int>> calls(count);
        Workers(threads, progress).for_each(count, is_long, [&](size_t index) {
          ++calls.at(index);
        });
        EXPECT_EQ(std::count(calls.begin(), calls.end(), 1), count);
      }
    }
  }
}

// No job can end until all three have started.
TEST(WorkersLoop, RunsJobsAtOnceEachWithItsOwnState) {
  Progress progress;
  std::latch started(3);
  Workers(3, progress).for_each(3, true, [&started, calls = 0](size_t) mutable {
    EXPECT_EQ(++calls, 1);
    started.arrive_and_wait();
  });
}

TEST(WorkersLoop, AHelpersExceptionIsRethrownAheadOfTheCancellationsThatItCauses) {
  Progress progress;
  const auto job = [&, caller = std::this_thread::get_id()](size_t) {
    if (std::this_thread::get_id() != caller) throw std::domain_error("first");
    while (true) progress.poll();
  };
  EXPECT_THROW(Workers(2, progress).for_each(2, true, job), std::domain_error);
}

}  // namespace
}  // namespace restrap
