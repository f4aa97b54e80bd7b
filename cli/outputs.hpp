#pragma once

#include <functional>
#include <span>
#include <string>

#include "restrap/report.hpp"

namespace restrap::cli {

struct Output {
  std::string path;  ///< "-" for standard output
  std::function<void(const Record&, const Sink&)> write;
};

/// Refuses, before any work is done, a path that cannot be written, is an input, or is given twice.
void check_outputs(std::span<const Output> outputs, std::span<const std::string> inputs);

/// Writes every file whole, or none. A file that was there stays as it was on any failure, that of
/// standard output included.
void write_outputs(std::span<const Output> outputs, const Record& record);

}  // namespace restrap::cli
