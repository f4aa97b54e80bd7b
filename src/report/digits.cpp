#include "report/digits.hpp"

#include <fmt/format.h>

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

// The Monte Carlo error of the replicates' mean, which is also more than that of their sd.
double mean_error(const Result& result, uint64_t resamples) {
  return result.se / std::sqrt(static_cast<double>(resamples));
}

double known_to(const Result& result, uint64_t resamples) {
  return std::max(result.se / 100, 2 * mean_error(result, resamples));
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

const char* unit_of(const Result& result) { return result.effect == "percent" ? "%" : ""; }

std::string estimate_text(const Result& result, double value) {
  return without_trailing_zeros(rounded(value, result.se / 100)) +
         (std::isfinite(value) ? unit_of(result) : "");
}

std::string brief_estimate_text(const Result& result) {
  if (result.se > 0 || !std::isfinite(result.estimate))
    return estimate_text(result, result.estimate);
  return significant(result.estimate, 4) + unit_of(result);
}

std::string se_text(const Result& result, uint64_t resamples) {
  const std::string number =
      resamples == 0 ? significant(result.se, 3) : rounded(result.se, known_to(result, resamples));
  return number + (std::isfinite(result.se) ? unit_of(result) : "");
}

std::string bias_text(const Result& result, uint64_t resamples) {
  if (resamples == 0) return estimate_text(result, result.bias);
  if (std::abs(result.bias) <= 3 * mean_error(result, resamples)) return "none seen";
  return rounded(result.bias, known_to(result, resamples));
}

std::string interval_text(const Interval& interval, const Result& result) {
  const double width = interval.high - interval.low;
  const double finest = (std::isfinite(width) && width > 0 ? width / 4 : result.se) / 100;
  const double error = std::fmax(std::isfinite(interval.low) ? interval.low_error : 0,
                                 std::isfinite(interval.high) ? interval.high_error : 0);
  const auto end = [&](double value) {
    // A digit stays while the error is under five of it, and an end keeps two digits at least.
    const std::string number =
        error > finest ? rounded(value, std::min(2 * error, std::max(std::abs(value) / 10, finest)))
                       : without_trailing_zeros(rounded(value, finest));
    return number + (std::isfinite(value) ? unit_of(result) : "");
  };
  const std::string low = end(interval.low);
  const std::string high = end(interval.high);
  if (std::isinf(interval.low)) return std::isinf(interval.high) ? "unbounded" : "at most " + high;
  return std::isinf(interval.high) ? "at least " + low : low + " to " + high;
}

std::string p_text(double p, double error) {
  if (p > 0 && p < 1e-6) return fmt::format("{:.2g}", p);
  return error > 0 ? without_trailing_zeros(rounded(p, std::max(std::min(2 * error, p), p / 100)))
                   : significant(p, 3);
}

std::string sampled_p_text(double p, uint64_t resamples) {
  return p_text(p, resamples > 0 ? std::sqrt(p * (1 - p) / static_cast<double>(resamples)) : 0);
}

std::string level_text(double level) { return significant(100 * level, 10) + "%"; }

std::string width_text(const Coverage& coverage) {
  const double width = coverage.median_width;
  return std::isinf(width) ? "open"
                           : rounded(width, std::max(coverage.median_width_error, width / 1000));
}

std::string share_text(double share, double error) {
  return fmt::format("{:.1f}% ± {:.1f}", 100 * share, 100 * error);
}

}  // namespace restrap
