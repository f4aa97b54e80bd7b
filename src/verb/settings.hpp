#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inference/confidence.hpp"
#include "restrap/options.hpp"
#include "scheme/design.hpp"

namespace restrap {

/// The options that verbs share, checked and with their defaults filled in.
struct Settings {
  Settings(std::string_view verb, const Options& options);

  Confidence confidence;
  std::vector<std::string> intervals;
  bool wants_all;         ///< so that a method that does not apply is skipped, not refused
  bool always_resamples;  ///< a test with --interval none has no need to
  size_t resamples;
  uint64_t seed;
  bool drops_missing;
  bool wants_gpu;
  std::optional<Blocks::Kind> block_kind;  ///< set whenever blocks are resampled
  bool block_kind_is_stated = false;
  std::optional<double> block_length;

  bool asks_for(std::string_view interval) const;
};

/// Which of `choices` the option's text is; the first if it is empty.
size_t choice_of(std::string_view option, std::string_view text,
                 const std::vector<std::string>& choices);

template <class Enum>
Enum enum_of(std::string_view option, std::string_view text,
             const std::vector<std::string>& choices) {
  return static_cast<Enum>(choice_of(option, text, choices));
}

std::string_view name_of(Blocks::Kind kind);

}  // namespace restrap
