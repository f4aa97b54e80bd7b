#pragma once

#include <string>

// What Linux's control groups, of either version, allow this process: the least that its own group
// or any above it does. Each is infinite if there is no limit. Tests give another `root` than /.
namespace restrap {

/// In bytes.
double container_memory(const std::string& root = "");
/// In cores, which need not be whole.
double container_cores(const std::string& root = "");

}  // namespace restrap
