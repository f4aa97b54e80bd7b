#pragma once

#include "support/memory_watch.hpp"

namespace restrap::cli {

inline constexpr const char* kOutOfMemory =
    "restrap: There is not enough memory. Use fewer resamples, threads or rows.\n";

/// Makes a request for more memory than the machine has fail at once. Linux would grant it, and
/// later kill the process without a word.
void limit_memory_to_what_there_is();

/// Page faults can be half of a verb's time on a large table, so the heap keeps some of what is
/// freed.
void keep_freed_memory();

/// While it lasts, ends the process with a message and that status just before its container would
/// end it with none. A container counts only the memory that has been touched.
MemoryWatch guard_container_memory(int status);

}  // namespace restrap::cli
