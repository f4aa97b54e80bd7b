#include "memory.hpp"
#include <cstdlib>

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "restrap/bindings.hpp"

namespace restrap::cli {

// glibc raises its thresholds to the largest block freed so far: see M_MMAP_THRESHOLD in
// mallopt(3). This one is never touched, so it costs no memory.
void keep_freed_memory() {
  void* volatile block = std::malloc(size_t{31} << 20U);
  std::free(block);
}

MemoryWatch guard_container_memory(int status) {
  constexpr double kUsableShare = 0.95;
  return {kUsableShare * container_memory(), [status] {
            std::fputs(kOutOfMemory, stderr);
            _exit(status);
          }};
}

}  // namespace restrap::cli
