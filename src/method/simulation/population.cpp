#include "method/simulation/population.hpp"
#include "restrap/internal/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/random/probability.hpp"
#include "base/random/variates.hpp"
#include "base/support/text.hpp"
#include "data/table/column_builder.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {
namespace {

struct Margin {
  std::string_view name;
  double (*value_at)(double z, double parameter);
  double (*mean)(double parameter);
  double usual = kNaN;  // the parameter's default, if it has one
  double highest = kInfinity;
  double (*variance)(double parameter) = nullptr;  // given where only the lower moments exist
};

const std::array<Margin, 7> kMargins = {{
    {"normal", [](double z, double) { return z; }, [](double) { return 0.0; }},
    {"exponential", [](double z, double) { return -std::log(normal_cdf(-z)); },
     [](double) { return 1.0; }},
    {"uniform", [](double z, double) { return normal_cdf(z); }, [](double) { return 0.5; }},
    {"lognormal", [](double z, double sd) { return std::exp(sd * z); },
     [](double sd) { return std::exp(sd * sd / 2); }, 1, 10},
    {"bernoulli", [](double z, double p) { return normal_cdf(-z) < p ? 1.0 : 0.0; },
     [](double p) { return p; }, 0.5, 1},
    {"pareto", [](double z, double index) { return std::pow(normal_cdf(-z), -1 / index); },
     [](double index) { return index / (index - 1); }, 1.5, kInfinity,
     [](double index) { return index / square(index - 1) / (index - 2); }},
    {"t",
     [](double z, double df) {
       return std::isinf(z) ? z : std::copysign(student_quantile(normal_cdf(-std::abs(z)), df), z);
     },
     [](double) { return 0.0; }, 3, kInfinity, [](double df) { return df / (df - 2); }},
}};

const Margin& margin_named(std::string_view name) {
  return *std::ranges::find(kMargins, name, &Margin::name);
}

double parameter_in(std::string_view text, std::string_view name, double above, double below) {
  const double value = parse_cell(text).value_or(kNaN);
  if (value > above && value < below) return value;
  fail("The parameter of {} is {}, but it must be above {}{}.", name, in_quotes(text), above,
       std::isinf(below) ? "" : fmt::format(" and below {}", below));
}

// The highest power of the data whose mean the aggregate needs.
double moments_needed(std::string_view name) {
  if (name == "kurtosis" || name == "skewness") return name == "kurtosis" ? 4 : 3;
  if (name == "var" || name == "sd" || name == "cv" || name == "cov" || name == "cor" ||
      name == "slope")
    return 2;
  return name == "mean" || name == "gini" || name == "weighted_mean" ? 1 : 0;
}

}  // namespace

NamedPopulation::NamedPopulation(const std::string& name, size_t cluster_size, double icc)
    : name_(name.empty() ? "normal" : name), cluster_size_(cluster_size), icc_(icc) {
  std::vector<std::string> names;
  for (const Margin& margin : kMargins) names.emplace_back(margin.name);
  names.insert(names.end(), {"ar1", "pairs"});
  const std::vector<std::string_view> words = split(name_, ':');
  size_t at = 0;
  margin_name_ = names[choice_of("dist", words[at++], names)];
  if (margin_name_ == "ar1" || margin_name_ == "pairs") {
    has_pairs_ = margin_name_ == "pairs";
    const double strength = at < words.size() ? parameter_in(words[at++], margin_name_, -1, 1)
                                              : (has_pairs_ ? 0.5 : 0.8);
    (has_pairs_ ? correlation_ : serial_) = strength;
    names.resize(kMargins.size());
    margin_name_ = names[choice_of("dist", at < words.size() ? words[at++] : "", names)];
  }
  const Margin& margin = margin_named(margin_name_);
  parameter_ = !std::isnan(margin.usual) && at < words.size()
                   ? parameter_in(words[at++], margin.name, 0, margin.highest)
                   : margin.usual;
  if (at < words.size())
    fail("⟦dist={}⟧ has a parameter too many: {}.", printable(name_), in_quotes(words[at]));

  if (!(icc_ >= 0 && icc_ < 1)) fail("⟦icc⟧ is {}, but it must be at least 0 and below 1.", icc_);
}

NamedPopulation NamedPopulation::changed(double shift, double spread, double centre) const {
  NamedPopulation other = *this;
  if (is_binary()) {
    other.parameter_ += shift;
    if (spread != 1 || !(other.parameter_ > 0 && other.parameter_ < 1)) {
      fail(
          "For bernoulli, ⟦shift⟧ must leave the chance between 0 and 1, and ⟦spread⟧ does not "
          "apply.");
    }
    return other;
  }
  other.scale_ = spread;
  other.offset_ = shift + centre * (1 - spread);
  return other;
}

double NamedPopulation::value_at(double z) const {
  return offset_ + scale_ * margin_named(margin_name_).value_at(z, parameter_);
}

std::vector<std::vector<double>> NamedPopulation::draw(size_t rows, Generator& random) const {
  std::vector columns(has_pairs_ ? 2 : 1, std::vector<double>(rows));
  const auto blend = [](double share, double a, double b) {
    return share * a + std::sqrt(1 - share * share) * b;
  };
  for (std::vector<double>& column : columns) {
    double own = draw_normal(random);
    double shared = 0;
    for (size_t row = 0; row < rows; ++row) {
      own = blend(serial_, own, draw_normal(random));
      if (cluster_size_ > 1 && row % cluster_size_ == 0) shared = draw_normal(random);
      column[row] = cluster_size_ > 1 ? blend(std::sqrt(icc_), shared, own) : own;
    }
  }
  for (size_t row = 0; row < rows; ++row) {
    if (has_pairs_)
      columns[1][row] = value_at(blend(correlation_, columns[0][row], columns[1][row]));
    columns[0][row] = value_at(columns[0][row]);
  }
  return columns;
}

// The midpoint rule in the normals, out to where a point's share of 1e15 rounds to nothing.
NamedPopulation::Grid NamedPopulation::grid() const {
  const int half = has_pairs_ ? 400 : 200'000;
  const double step = 8.0 / half;
  std::vector<double> places;
  std::vector<double> values;
  for (int i = -half; i < half; ++i) {
    places.push_back((i + 0.5) * step);
    values.push_back(value_at(places.back()));
  }
  Grid grid{std::vector<std::vector<double>>(has_pairs_ ? 2 : 1), {}};
  const double spread = std::sqrt(1 - square(correlation_));
  for (size_t i = 0; i < places.size(); ++i) {
    for (size_t j = 0; j < (has_pairs_ ? places.size() : 1); ++j) {
      const double given =
          has_pairs_
              ? normal_density((places[j] - correlation_ * places[i]) / spread) / spread * step
              : 1;
      const double count = std::round(9e14 * normal_density(places[i]) * step * given);
      if (count == 0) continue;
      grid.counts.push_back(count);
      grid.columns[0].push_back(values[i]);
      if (has_pairs_) grid.columns[1].push_back(values[j]);
    }
  }
  return grid;
}

std::optional<double> NamedPopulation::known_truth(const Definition& definition) const {
  const Margin& margin = margin_named(margin_name_);
  const auto is_column = [&](const Definition::Call& call) {
    return definition.arguments()[call.columns[0]].expression.kind == Syntax::Kind::name;
  };
  for (const Definition::Call& call : definition.calls()) {
    const bool is_extreme = call.aggregate->traits.kind == Traits::Kind::quantile &&
                            (call.parameter == 0 || call.parameter == 1);
    const bool lacks_end =
        is_extreme && std::isinf(value_at(call.parameter == 0 ? -kInfinity : kInfinity));
    const bool lacks_moment =
        margin.variance != nullptr && moments_needed(call.aggregate->name) >= parameter_;
    if (is_column(call) && (lacks_end || lacks_moment)) {
      fail("{} has no {}, so there is no true value for an interval to cover.", printable(name_),
           lacks_end ? "end on that side" : call.aggregate->name);
    }
  }
  const Definition::Call* call = definition.sole_call();
  if (call == nullptr || !is_column(*call) || call->columns.size() > 1) return std::nullopt;
  const std::string_view name = call->aggregate->name;
  if (name == "mean") return offset_ + scale_ * margin.mean(parameter_);
  if (name == "autocor" && margin.name == "normal" && cluster_size_ == 1)
    return std::pow(serial_, call->parameter);
  if (call->aggregate->traits.kind == Traits::Kind::quantile)
    return value_at(normal_quantile(call->parameter));
  if (margin.variance == nullptr || (name != "var" && name != "sd")) return std::nullopt;
  const double variance = square(scale_) * margin.variance(parameter_);
  return name == "sd" ? std::sqrt(variance) : variance;
}

}  // namespace restrap
