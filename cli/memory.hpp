#pragma once

#include "restrap/bindings.hpp"

namespace restrap::cli {

inline constexpr const char* kOutOfMemory =
    "restrap: There is not enough memory. Use fewer resamples, threads or rows.\n";

/// Page faults can be half of a verb's time on a large table, so the heap keeps some of what is
/// freed. But features frees a whole matrix that its results cannot reuse.
void tune_heap(std::string_view verb);

/// While it lasts, ends the process with a message and that status just before its container would
/// end it with none. A container counts only the memory that has been touched.
MemoryWatch guard_container_memory(int status);

}  // namespace restrap::cli
