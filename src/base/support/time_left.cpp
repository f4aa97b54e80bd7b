#include "restrap/internal/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace restrap {
namespace {

double seconds_left(double seconds, double share_done) { return seconds * (1 / share_done - 1); }

}  // namespace

std::string time_left_text(double seconds, double share_done) {
  const double left = seconds_left(seconds, share_done);
  if (left < 90) return fmt::format("{:.0f} s", std::ceil(left));
  return left < 5400 ? fmt::format("{:.0f} min", left / 60) : fmt::format("{:.1f} h", left / 3600);
}

std::optional<std::string> long_run_notice(double seconds, double share_done) {
  constexpr double kEnoughToTell = 3;
  constexpr double kLong = 20 * 60;
  if (seconds < kEnoughToTell || share_done <= 0 || seconds_left(seconds, share_done) < kLong) {
    return std::nullopt;
  }
  return fmt::format("restrap: This will take about {} more. Fewer resamples would be quicker.",
                     time_left_text(seconds, share_done));
}

}  // namespace restrap
