#include "restrap/internal/system.hpp"

#include <algorithm>
#include <fstream>
#include <vector>

#include "base/support/text.hpp"
#include "restrap/internal/values.hpp"

namespace restrap {
namespace {

// Of the groups that may limit that resource. A container often sees only the uppermost.
std::vector<std::string> folders_of(std::string_view controller, const std::string& root) {
  std::vector<std::string> folders;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    const auto controllers = split(fields[1], ',');
    if (!fields[1].empty() && std::ranges::count(controllers, controller) == 0) continue;
    const std::string top = root + "/sys/fs/cgroup/" + std::string(fields[1]);
    const std::string path = std::string(fields[2].data()) + "/";
    for (size_t end = 0; (end = path.find('/', end)) != std::string::npos; ++end) {
      folders.push_back(top + path.substr(0, end + 1));
    }
  }
  return folders;
}

// No limit is "max", -1 or nearly 2^63.
double limit_in(const std::string& path) {
  double limit = 0;
  return std::ifstream(path) >> limit && limit > 0 && limit < 0x1p62 ? limit : kInfinity;
}

}  // namespace

double container_memory(const std::string& root) {
  double least = kInfinity;
  for (const std::string& folder : folders_of("memory", root)) {
    least = std::min(
        {least, limit_in(folder + "memory.max"), limit_in(folder + "memory.limit_in_bytes")});
  }
  return least;
}

double container_cores(const std::string& root) {
  double least = kInfinity;
  for (const std::string& folder : folders_of("cpu", root)) {
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder + "cpu.max") >> quota >> period)) {
      std::ifstream(folder + "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder + "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

}  // namespace restrap
