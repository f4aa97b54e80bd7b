#pragma once

#include <optional>
#include <string>
#include <vector>

#include "restrap/options.hpp"

namespace restrap::cli {

struct Arguments {
  std::string verb;
  std::vector<std::string> inputs;
  std::vector<std::string> statistics;
  Options options;
  std::optional<char> sep;
  std::string format = "text";
  std::string output;
  std::string replicates;
};

/// Nothing if the command only asked for help or the version, which has then been printed.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace restrap::cli
