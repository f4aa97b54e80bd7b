#pragma once

#include <optional>
#include <string>
#include <vector>

#include "restrap/options.hpp"

namespace restrap::cli {

struct Verb;

struct Arguments {
  const Verb* verb = nullptr;
  std::vector<std::string> words;  ///< all that follow the verb
  std::vector<std::string> inputs;
  std::vector<std::string> statistics;  ///< or model formulas
  Options options;
  File file;  ///< how to read the inputs
  std::vector<std::string> na;
  std::string format;  ///< text if empty
  std::string output;
  std::string plot;
  std::string report;
  std::string replicates;
  std::string folds;
  std::string predictions;
  std::string samples;

  /// As a shell takes it, with the seed if that was drawn.
  std::string command_line(std::optional<uint64_t> seed) const;
  Data input(size_t index = 0) const {
    File named = file;
    named.path = inputs[index];
    Data data(named);
    data.na = na;
    return data;
  }
};

/// Nothing if the command only asked for help or the version, which has then been printed.
std::optional<Arguments> parse_arguments(const std::vector<std::string>& words);

}  // namespace restrap::cli
