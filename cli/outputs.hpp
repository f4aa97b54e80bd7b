#pragma once

#include <span>
#include <string>
#include <vector>

namespace restrap::cli {

struct Output {
  std::string path;  ///< "-" for standard output
  std::string text;
};

/// Refuses, before any work is done, a path that cannot be written, is an input, or is given twice.
void check_outputs(const std::vector<std::string>& paths, std::span<const std::string> inputs);

/// Writes every file whole, or none. A file that was there stays as it was on failure.
void write_outputs(std::span<const Output> outputs);

}  // namespace restrap::cli
