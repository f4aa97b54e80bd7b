#pragma once

namespace restrap::cli {

/// Makes a request for more memory than the machine or the container has fail at once. Linux would
/// grant it, and later kill the process without a word.
void limit_memory_to_what_there_is();

}  // namespace restrap::cli
