#include "memory.hpp"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <fstream>

namespace restrap::cli {

void limit_memory_to_what_there_is() {
#ifndef RESTRAP_SANITIZED  // a sanitizer maps terabytes that it never uses
  struct sysinfo machine {};
  rlimit limit{};
  if (sysinfo(&machine) != 0 || getrlimit(RLIMIT_DATA, &limit) != 0) return;
  rlim_t most = (machine.totalram + machine.totalswap) * machine.mem_unit;
  if (rlim_t of_container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> of_container) {
    // Threads' stacks count against the limit in full, though they are hardly touched.
    const rlim_t stacks = (rlim_t{8} << 20U) * get_nprocs();
    most = std::min(most, of_container + stacks);
  }
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

}  // namespace restrap::cli
