// The only calls that need Linux. Files under /proc and /sys are merely absent elsewhere.
#include <algorithm>
#include <cmath>

#include "restrap/internal/system.hpp"

#ifdef __linux__
#include <sched.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#endif

namespace restrap {
namespace {

unsigned allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

// A container sees all of its host's cores, but is stopped whenever it has used its share of them.
unsigned usable_cores() {
  static const double kQuota = std::ceil(container_cores());
  return static_cast<unsigned>(std::min<double>(allowed_cores(), kQuota));
}

void limit_memory_to_what_there_is() {
#if defined(__linux__) && \
    !defined(RESTRAP_SANITIZED)  // a sanitizer maps terabytes that it never uses
  struct sysinfo machine {};
  rlimit limit{};
  if (sysinfo(&machine) != 0 || getrlimit(RLIMIT_DATA, &limit) != 0) return;
  const rlim_t most = (machine.totalram + machine.totalswap) * machine.mem_unit;
  limit.rlim_cur = std::min(limit.rlim_cur, most);
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

}  // namespace restrap
