#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "restrap/data.hpp"

#pragma GCC visibility push(default)
namespace restrap {

/// The command line's options, under the same names and with the same defaults. One that is set
/// but does not apply to the verb is an error. Designated initialisers must follow this order.
struct Options {
  std::string by{};
  std::vector<std::string> columns{};
  std::string ref{};
  std::string paired{};
  std::vector<std::string> strata{};
  std::string cluster{};
  std::string counts{};
  std::string time{};
  std::string block{};
  std::optional<uint64_t> subsample{};
  bool bayesian = false;
  bool independent = false;

  std::vector<std::string> interval{};
  std::optional<double> level{};
  std::string alternative{};

  std::optional<double> null{};
  std::string two_sided{};
  std::string test_stat{};
  bool exact = false;
  bool no_exact = false;
  std::string method{};
  std::string effect{};
  std::string fail_above{};
  std::string fail_below{};

  std::string wild{};
  std::vector<std::string> model{};
  std::vector<std::string> folds{};
  std::optional<uint64_t> repeats{};
  bool no_shuffle = false;
  std::optional<uint64_t> gap{};
  std::optional<uint64_t> select{};
  std::optional<double> penalty{};
  std::vector<std::string> metric{};
  std::string positive{};
  bool nested = false;
  std::optional<uint64_t> permutations{};

  std::string dist{};
  std::vector<std::string> n{};
  std::optional<uint64_t> datasets{};
  std::optional<double> shift{};
  std::optional<double> spread{};
  std::optional<uint64_t> cluster_size{};
  std::optional<double> icc{};

  /// A sheet with a row for each sample, named in its first column. The data is then a matrix of
  /// features by samples.
  std::optional<Data> samples{};
  std::string normalise{};
  std::string missing{};
  std::optional<uint64_t> resamples{};
  std::optional<uint64_t> seed{};
  std::optional<uint64_t> threads{};
  std::string device{};

  /// Whether each result keeps its replicates, at 8 bytes each.
  bool keep_replicates = true;
  /// Called with the share done, about 20 times a second, on the calling thread. It may throw.
  std::function<void(double)> progress{};
  std::stop_token stop{};
};

/// Describes an option, so that an interface need not list them again.
struct OptionInfo {
  using Member = std::variant<std::string Options::*, std::vector<std::string> Options::*,
                              std::optional<uint64_t> Options::*, std::optional<double> Options::*,
                              bool Options::*>;

  std::string_view name;  ///< as on the command line, without the dashes
  Member member;
  std::string_view verbs;  ///< those that it applies to, separated by spaces; empty for all
  std::string_view group;
  std::string_view value;  ///< what its value is, in a word; empty for a flag
  std::string_view help;
  char letter = 0;

  bool applies_to(std::string_view verb) const;
  /// Sets the option from text. A list is split at commas and added to.
  void set(Options& options, std::string_view text) const;
};

std::span<const OptionInfo> option_table();

}  // namespace restrap
#pragma GCC visibility pop
