#include "verb/estimation.hpp"

#include <algorithm>
#include <cmath>

#include "procedure/methods.hpp"
#include "support/fail.hpp"
#include "verb/cautions.hpp"
#include "verb/layout.hpp"

namespace restrap {
namespace {

const Method* find_method(std::string_view name) {
  const auto found = std::ranges::find(interval_methods(), name, &Method::name);
  return found == interval_methods().end() ? nullptr : &*found;
}

}  // namespace

Estimation::Estimation(std::shared_ptr<const Plan> plan, const Subject& subject, const Key& key,
                       const Settings& settings, bool independent, const Workers& workers)
    : subject_(subject),
      settings_(settings),
      stated_(with_fitted_blocks(std::move(plan), settings, workers.progress()), key,
              settings.resamples, workers),
      diagnosis_(diagnose(stated_.plan(), settings.confidence, independent, workers.progress())) {}

// Bootstrap-t covers best with circular blocks of twice the length that suits a standard error.
Bootstrap& Estimation::for_auto() {
  const bool may_choose = settings_.block_kind ? !settings_.block_length : found_dependence();
  if (!may_choose) return stated_;
  if (!blocked_) {
    const auto kind =
        settings_.block_kind_is_stated ? *settings_.block_kind : Blocks::Kind::circular;
    const auto blocks = fitted_blocks(stated_.plan(), kind, 2, stated_.workers().progress());
    blocked_.emplace(
        stated_.redesigned([&](Design& design, size_t part) { design.blocks = blocks[part]; }));
  }
  return *blocked_;
}

Bootstrap& Estimation::leading() {
  return !settings_.intervals.empty() && settings_.intervals[0] == "auto" ? for_auto() : stated_;
}

Choice Estimation::automatic() {
  if (!automatic_) {
    automatic_ = choose_interval(for_auto(), subject_, diagnosis_, settings_.confidence);
    if (found_dependence()) automatic_->reason += "; blocks allow for the dependence between rows";
  }
  return *automatic_;
}

Choice Estimation::interval(const std::string& name) {
  if (name == "auto") return automatic();
  if (name == "inversion") {
    if (inversion_) return {name, "", inversion_};
    fail(
        "--interval inversion needs a permutation test of a mean, a quantile or a trimmed mean, "
        "as a difference or a ratio, or a bootstrap test of one.");
  }
  const bool differs = &leading() != &stated_;
  return {name, differs ? "it resampled " + describe(stated_.plan()) : "",
          find_method(name)->limits(stated_)};
}

bool Estimation::asks_for(std::string_view name) const {
  return std::ranges::find(settings_.intervals, name) != settings_.intervals.end();
}

void Estimation::report(bool keep_replicates, Result& result, Warnings& warnings) {
  const auto& names = settings_.intervals;
  const bool has_auto = asks_for("auto");
  if (names.empty() && !settings_.always_resamples && !leading().has_replicates()) {
    result.se = leading().plan().kind() == Leaf::Kind::opaque ? kNaN : leading().analytic_error();
    warn_of(diagnosis_, false, result, warnings);
    return;
  }
  // Whatever needs each resample's standard error goes first, so that they are drawn only once.
  for (const std::string& name : names) {
    const Method* method = find_method(name);
    if (method != nullptr && method->needs_errors) stated_.replicates_with_errors();
  }
  if (has_auto) automatic();

  Bootstrap& bootstrap = leading();
  const double share = bootstrap.subsampled_share();
  const double to_full_size = share > 0 ? share / (1 - share) : 1;
  result.se = bootstrap.moments().deviation * std::sqrt(to_full_size);
  result.bias = (bootstrap.moments().mean - bootstrap.centre()) * to_full_size;
  if (result.se <= bootstrap.tolerance() / 2) result.se = result.bias = 0;
  result.undefined = bootstrap.distribution()->undefined();
  result.histogram = histogram_of(*bootstrap.distribution());
  if (keep_replicates) result.replicates = bootstrap.replicates().values;
  warn_of_size(bootstrap.plan(), result, warnings);
  warn_of(diagnosis_, has_auto, result, warnings);
  warn_of_replicates(result, settings_.resamples, warnings);

  const auto add = [&](const std::string& name, const Choice& choice) {
    const Limit low = settings_.confidence.low(choice.limits);
    const Limit high = settings_.confidence.high(choice.limits);
    result.intervals.push_back({name, choice.method, settings_.confidence.level, low.value,
                                high.value, low.error, high.error, choice.reason});
    warn_of_thin_tail(result, result.intervals.back(), std::min(low.support, high.support),
                      settings_.resamples, warnings);
  };
  for (const std::string& name : names) {
    if (name != "inversion" || inversion_ || !settings_.wants_all) add(name, interval(name));
  }
  if (has_auto && found_dependence()) {
    Choice plain = choose_interval(stated_, subject_, diagnosis_, settings_.confidence);
    plain.reason = "what auto would give if the rows were independent";
    add("independent", plain);
  }
}

std::shared_ptr<const Plan> with_fitted_blocks(std::shared_ptr<const Plan> plan,
                                               const Settings& settings, Progress& progress) {
  if (!settings.block_kind || settings.block_length) return plan;
  const auto blocks = fitted_blocks(*plan, *settings.block_kind, 1, progress);
  std::vector<Sample> samples = plan->samples();
  for (size_t part = 0; part < samples.size(); ++part) samples[part].design.blocks = blocks[part];
  return std::make_shared<const Plan>(std::move(samples), plan->recipe());
}

double estimation_work(size_t rows, const Settings& settings) {
  double passes = 1;
  for (const std::string& name : settings.intervals) {
    if (const Method* method = find_method(name)) passes += method->passes;
  }
  return passes * static_cast<double>(rows) * static_cast<double>(settings.resamples);
}

std::string describe(const Plan& plan, std::string_view row_noun) {
  std::string text;
  for (auto part = plan.parts().rbegin(); part != plan.parts().rend(); ++part) {
    text += (text.empty() ? "" : " against ") + describe(part->design(), row_noun);
  }
  return text;
}

Histogram histogram_of(const Distribution& replicates) {
  constexpr size_t kBins = 40;
  Histogram histogram{replicates.quantile(0.001), replicates.quantile(0.999)};
  if (!(histogram.high > histogram.low) || std::isinf(histogram.high - histogram.low)) return {};
  const auto sorted = replicates.sorted();
  auto start = std::ranges::lower_bound(sorted, histogram.low);
  for (size_t bin = 1; bin <= kBins; ++bin) {
    const double share = static_cast<double>(bin) / kBins;
    const auto end =
        std::upper_bound(start, sorted.end(), std::lerp(histogram.low, histogram.high, share));
    histogram.counts.push_back(end - start);
    start = end;
  }
  return histogram;
}

}  // namespace restrap
