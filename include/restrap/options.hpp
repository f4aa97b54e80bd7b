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

namespace restrap {

/// The command line's options, under the same names and with the same defaults. One that is set
/// but does not apply to the verb is an error. Designated initialisers must follow this order.
struct Options {
  std::string by{};
  std::vector<std::string> strata{};
  std::string cluster{};
  std::string counts{};
  std::string time{};
  std::string block{};
  std::optional<uint64_t> subsample{};
  bool independent = false;

  std::vector<std::string> interval{};
  std::optional<double> level{};
  std::string alternative{};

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
  using Member =
      std::variant<std::string Options::*, std::vector<std::string> Options::*,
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
