#include "memory.hpp"
#include <cstdlib>

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "restrap/bindings.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace restrap::cli {

// glibc raises its thresholds to the largest block freed so far, unless one is set: see
// M_MMAP_THRESHOLD in mallopt(3). This block is never touched, so it costs no memory.
void tune_heap([[maybe_unused]] std::string_view verb) {
#ifdef __GLIBC__
  if (verb == "features") mallopt(M_MMAP_THRESHOLD, 128 << 10U);
  void* volatile block = std::malloc(size_t{31} << 20U);
  std::free(block);
#endif
}

MemoryWatch guard_container_memory(int status) {
  constexpr double kUsableShare = 0.95;
  return {kUsableShare * container_memory(), [status] {
            std::fputs(kOutOfMemory, stderr);
            _exit(status);
          }};
}

}  // namespace restrap::cli
