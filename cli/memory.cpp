#include "memory.hpp"
#include <cstdlib>

#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "support/container.hpp"

namespace restrap::cli {

void limit_memory_to_what_there_is() {
#ifndef RESTRAP_SANITIZED  // a sanitizer maps terabytes that it never uses
  struct sysinfo machine {};
  rlimit limit{};
  if (sysinfo(&machine) != 0 || getrlimit(RLIMIT_DATA, &limit) != 0) return;
  const rlim_t most = (machine.totalram + machine.totalswap) * machine.mem_unit;
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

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
