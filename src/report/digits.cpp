#include "report/digits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace restrap {
namespace {

int leading_place(double value) {
  return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

std::string without_trailing_zeros(std::string text) {
  const size_t end = std::min(text.find('e'), text.size());
  if (text.find('.') == std::string::npos) return text;
  size_t last = text.find_last_not_of('0', end - 1);
  last -= text[last] == '.' ? 1 : 0;
  return text.erase(last + 1, end - last - 1);
}

}  // namespace

std::string rounded(double value, double resolution) {
  if (std::isnan(value)) return "no value";
  if (std::isinf(value)) return value < 0 ? "-inf" : "inf";
  if (!(resolution > 0) || std::isinf(resolution)) return significant(value, 10);
  if (value == 0) return "0";
  const int lead = leading_place(value);
  const int place = std::max(leading_place(resolution), lead - 14);
  if (lead >= 15 || (place < -8 && lead < -4)) {
    return lead < place ? "0" : fmt::format("{:.{}e}", value, lead - place);
  }
  const double step = std::pow(10.0, place);
  const double nearest = std::round(value / step) * step;
  return fmt::format("{:.{}f}", nearest + 0.0, std::max(0, -place));
}

std::string significant(double value, int digits) {
  if (value == 0 || !std::isfinite(value)) return rounded(value, 1);
  return without_trailing_zeros(
      rounded(value, std::abs(value) * 1.000001 / std::pow(10.0, digits - 1)));
}

std::string estimate_text(const Result& result, double value) {
  return without_trailing_zeros(rounded(value, result.se / 100));
}

std::string interval_text(const Interval& interval, const Result& result) {
  const double width = interval.high - interval.low;
  const double finest = (std::isfinite(width) && width > 0 ? width / 4 : result.se) / 100;
  const auto end = [&](double value, double error) {
    if (!(error > finest)) return without_trailing_zeros(rounded(value, finest));
    // A digit stays while the error is under five of it, and an end keeps two digits at least.
    return rounded(
        value, value == 0 ? error : std::min(2 * error, std::max(std::abs(value) / 10, finest)));
  };
  const std::string low = end(interval.low, interval.low_error);
  const std::string high = end(interval.high, interval.high_error);
  if (std::isinf(interval.low)) return std::isinf(interval.high) ? "unbounded" : "at most " + high;
  return std::isinf(interval.high) ? "at least " + low : low + " to " + high;
}

std::string p_text(double p, double error) {
  if (p > 0 && p < 1e-6) return fmt::format("{:.2g}", p);
  return error > 0 ? without_trailing_zeros(rounded(p, std::max(std::min(2 * error, p), p / 100)))
                   : significant(p, 3);
}

std::string level_text(double level) { return significant(100 * level, 10) + "%"; }

}  // namespace restrap
