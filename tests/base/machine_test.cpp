#include <sys/mman.h>

#include <cstring>
#include <filesystem>
#include <future>

#include "helpers/assertions.hpp"
#include "helpers/command.hpp"
#include "restrap/internal/system.hpp"
#include "restrap/internal/text.hpp"
#include "restrap/internal/values.hpp"

namespace restrap::testing {
namespace {

void write_tree(const TempFolder& root,
                const std::vector<std::pair<std::string, std::string>>& files) {
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    root.write(name, text);
  }
}

TEST(Container, IsBoundByTheLeastLimitAboveIt) {
  const TempFolder root;
  EXPECT_EQ(container_memory(root.path("")), kInfinity);
  write_tree(root, {{"proc/self/cgroup", "0::/jobs/7/step\n"},
                    {"sys/fs/cgroup/jobs/memory.max", "9000\n"},
                    {"sys/fs/cgroup/jobs/cpu.max", "150000 100000\n"},
                    {"sys/fs/cgroup/jobs/7/memory.max", "4000\n"},
                    {"sys/fs/cgroup/jobs/7/step/memory.max", "max\n"},
                    {"sys/fs/cgroup/jobs/7/step/cpu.max", "max 100000\n"},
                    {"sys/fs/cgroup/jobs/8/memory.max", "1\n"}});
  EXPECT_EQ(container_memory(root.path("")), 4000);
  EXPECT_EQ(container_cores(root.path("")), 1.5);
}

TEST(Container, MayHaveTheOlderKindOfGroups) {
  const TempFolder root;
  write_tree(root, {{"proc/self/cgroup", "4:memory:/docker/a\n2:cpu,cpuacct:/a\n0::/\n"},
                    {"sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_quota_us", "300000\n"},
                    {"sys/fs/cgroup/cpu,cpuacct/a/cpu.cfs_period_us", "100000\n"}});
  EXPECT_EQ(container_memory(root.path("")), 5000);
  EXPECT_EQ(container_cores(root.path("")), 3);
}

TEST(MemoryWatch, CountsOnlyWhatIsTouched) {
  constexpr size_t kMegabyte = 1U << 20U;
  const double most = touched_memory() + 30 * kMegabyte;
  std::promise<void> alarm;
  const MemoryWatch watch(most, [&] { alarm.set_value(); });
  void* const block =
      mmap(nullptr, 400 * kMegabyte, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(block, MAP_FAILED);
  EXPECT_LT(touched_memory(), most);
  std::memset(block, 1, 60 * kMegabyte);
  EXPECT_EQ(alarm.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
  munmap(block, 400 * kMegabyte);
}

TEST(LongRun, IsAnnouncedOnceItsLengthCanBeTold) {
  EXPECT_TRUE(mentions(long_run_notice(9, 0.001).value_or(""), {"2.5 h"}));
  EXPECT_FALSE(long_run_notice(0.5, 1e-6));
  EXPECT_FALSE(long_run_notice(9, 0));
  EXPECT_FALSE(long_run_notice(9, 0.1));
}

}  // namespace
}  // namespace restrap::testing
