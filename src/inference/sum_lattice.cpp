#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/simd/arithmetic.hpp"
#include "base/simd/reductions.hpp"
#include "base/simd/sort.hpp"
#include "inference/sum_distribution.hpp"

namespace restrap {
namespace {

constexpr double kMostCells = 1e8;
constexpr double kNegligible = 1e-305;  // smaller chances are dropped before they turn subnormal
constexpr double kReach = 38;           // standard deviations to that chance

// The largest step that every possible sum keeps to; 0 unless the scores are whole numbers.
double common_step(std::span<const Urn> urns) {
  int64_t step = 0;
  double reach = 0;
  for (const Urn& urn : urns) {
    for (const auto [score, copies] : urn.balls) {
      reach += std::abs(score) * copies;
      if (score != std::floor(score) || reach > 0x1p53) return 0;
      step = std::gcd(step, static_cast<int64_t>(score - (urn.drawn ? urn.balls[0].score : 0)));
    }
  }
  return static_cast<double>(std::max<int64_t>(step, 1));
}

// A count with one peak, spread outwards from it by the ratio of each chance to the one before.
template <class Ratio>
Lattice count_lattice(double lowest, double mode, double highest, Ratio ratio) {
  Lattice counts{mode};
  std::vector<double>& chances = counts.chances;
  for (; counts.first > lowest && chances.back() > kNegligible; counts.first -= 1) {
    chances.push_back(chances.back() / ratio(counts.first - 1));
  }
  std::ranges::reverse(chances);
  for (double k = mode; k < highest && chances.back() > kNegligible; k += 1) {
    chances.push_back(chances.back() * ratio(k));
  }
  const double sum = total(chances);
  for (double& chance : chances) chance /= sum;
  return counts;
}

Lattice scaled(Lattice counts, double score, double offset) {
  counts.first = offset + score * counts.value(score < 0 ? counts.chances.size() - 1 : 0);
  if (score < 0) std::ranges::reverse(counts.chances);
  counts.step = std::abs(score);
  return counts;
}

Lattice binomial(Urn::Ball ball) {
  const double n = ball.copies;
  return scaled(count_lattice(0, std::floor(n / 2), n, [&](double k) { return (n - k) / (k + 1); }),
                ball.score, 0);
}

Lattice hypergeometric(const Urn& urn) {
  const double drawn = *urn.drawn;
  const double high = urn.balls.size() > 1 ? urn.balls[1].copies : 0;
  const double low = urn.balls[0].copies;
  const double lowest = std::max(0.0, drawn - low);
  const double highest = std::min(drawn, high);
  const double mode =
      std::clamp(std::floor((drawn + 1) * (high + 1) / (low + high + 2)), lowest, highest);
  const auto ratio = [&](double k) {
    return (high - k) * (drawn - k) / ((k + 1) * (low - drawn + k + 1));
  };
  return scaled(count_lattice(lowest, mode, highest, ratio),
                urn.balls.back().score - urn.balls[0].score, drawn * urn.balls[0].score);
}

// The urn's scores in steps, as running totals: the least sum of k of them is entry k.
std::vector<size_t> running_steps(const Urn& urn, double step) {
  std::vector<size_t> running = {0};
  for (const auto [score, copies] : urn.balls) {
    for (double copy = 0; copy < copies; copy += 1) {
      running.push_back(running.back() + static_cast<size_t>((score - urn.balls[0].score) / step));
    }
  }
  return running;
}

// Row k holds the chances of each sum among k of the scores seen so far, above the least such sum.
Lattice shift_algorithm(const Urn& urn, double step, Progress& progress) {
  const std::vector<size_t> running = running_steps(urn, step);
  const size_t n = running.size() - 1;
  const auto drawn = static_cast<size_t>(*urn.drawn);
  std::vector<std::vector<double>> rows(drawn + 1);
  rows[0] = {1};
  for (size_t seen = 1; seen <= n; ++seen) {
    progress.poll();
    const size_t fewest = drawn + seen > n ? drawn + seen - n : 0;
    for (size_t k = std::min(seen, drawn); k > 0 && k >= fewest; --k) {
      const size_t shift = (running[seen] - running[seen - 1]) - (running[k] - running[k - 1]);
      const double share = static_cast<double>(k) / static_cast<double>(seen);
      const std::span<const double> fewer = rows[k - 1];
      rows[k].resize(shift + fewer.size());
      mix(1 - share, rows[k], share, fewer, shift);
    }
    if (fewest > 0) rows[fewest - 1] = {};
  }
  return {*urn.drawn * urn.balls[0].score + step * static_cast<double>(running[drawn]), step,
          std::move(rows[drawn])};
}

void convolve(Lattice& sum, const Lattice& other, Progress& progress) {
  const auto stride = static_cast<size_t>(other.step / sum.step);
  std::vector<double> chances(sum.chances.size() + stride * (other.chances.size() - 1));
  for (size_t i = 0; i < other.chances.size(); ++i) {
    progress.poll();
    if (other.chances[i] == 0) continue;
    mix(1, std::span(chances).subspan(i * stride, sum.chances.size()), other.chances[i],
        sum.chances, 0);
  }
  const auto matters = [](double chance) { return chance > kNegligible; };
  const auto first = std::ranges::find_if(chances, matters);
  sum.first += other.first + sum.step * static_cast<double>(first - chances.begin());
  sum.chances.assign(first, std::find_if(chances.rbegin(), chances.rend(), matters).base());
}

}  // namespace

Urn Urn::of(std::span<const double> scores, std::optional<double> drawn) {
  std::vector<double> sorted(scores.begin(), scores.end());
  sort_values(sorted);
  Urn urn{{}, drawn};
  for (const double score : sorted) {
    if (urn.balls.empty() || urn.balls.back().score != score) urn.balls.push_back({score, 0});
    urn.balls.back().copies += 1;
  }
  return urn;
}

double Urn::size() const {
  double sum = 0;
  for (const Ball& ball : balls) sum += ball.copies;
  return sum;
}

double lattice_nanoseconds(std::span<const Urn> urns) {
  const double step = common_step(urns);
  if (step == 0) return kInfinity;
  double width = 1;
  double cells = 0;
  double memory = 0;
  const auto add_part = [&](double points, double stride) {
    cells += (points + 4) * width + 20 * points + 4 * points * stride;
    width += (points - 1) * stride;
  };
  const auto count_points = [](double n) { return 1 + std::min(n, kReach * std::sqrt(n) + 200); };
  for (const Urn& urn : urns) {
    if (!urn.drawn) {
      for (const Urn::Ball& ball : urn.balls)
        add_part(count_points(ball.copies), std::abs(ball.score) / step);
      continue;
    }
    const double range = (urn.balls.back().score - urn.balls[0].score) / step;
    const double n = urn.size();
    const double fewer = std::min(*urn.drawn, n - *urn.drawn);
    if (urn.balls.size() <= 2) {
      add_part(count_points(fewer), range);
      continue;
    }
    if (n * fewer > 1e12 || n > kMostCells) return kInfinity;
    const std::vector<size_t> running = running_steps(urn, step);
    const auto k = static_cast<size_t>(fewer);
    const auto widest =
        1 + static_cast<double>(running.back() - running[running.size() - 1 - k] - running[k]);
    cells += (fewer + 1) * (n - fewer + 1) * (widest / 3 + 60);
    memory = std::max(memory, fewer * widest / 2);
    add_part(widest, 1);
  }
  return std::max(memory, width) > kMostCells ? kInfinity : 0.4 * cells;
}

Lattice sum_lattice(std::span<const Urn> urns, Progress& progress) {
  Lattice sum{0, common_step(urns)};
  const auto add = [&](Lattice part) {
    if (sum.chances.size() > 1 || part.step != sum.step) return convolve(sum, part, progress);
    part.first += sum.first;
    sum = std::move(part);
  };
  for (const Urn& urn : urns) {
    if (urn.drawn) {
      add(urn.balls.size() <= 2 ? hypergeometric(urn) : shift_algorithm(urn, sum.step, progress));
      continue;
    }
    for (const Urn::Ball& ball : urn.balls) add(binomial(ball));
  }
  return sum;
}

}  // namespace restrap
