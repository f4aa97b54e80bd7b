#include "helpers/test_gpu.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <new>

#include "engine/gpu/device/kernels.hpp"

namespace restrap::testing {
namespace {

size_t all_launches = 0;

class StandIn final : public Gpu {
 public:
  size_t room() const override { return SIZE_MAX; }
  // All ones is NaN as a double, and far out of bounds as an index.
  void* allocate(size_t bytes) override {
    return std::memset(operator new(bytes, kAlignment), 0xFF, bytes);
  }
  void release(void* memory) noexcept override { operator delete(memory, kAlignment); }
  void clear(void* memory, size_t bytes) override { std::memset(memory, 0, bytes); }
  void upload(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  void download(void* to, const void* from, size_t bytes) override { std::memcpy(to, from, bytes); }
  // Backwards, in case a kernel counts on the usual order.
  void run(const Kernel& kernel, size_t threads) override {
    std::visit(
        [&](const auto& body) {
          for (size_t thread = threads; thread-- > 0;) body(thread);
        },
        kernel.body);
  }

 private:
  static constexpr std::align_val_t kAlignment{256};  // as cudaMalloc promises
};

class Audited final : public Gpu {
 public:
  Audited(std::unique_ptr<Gpu> gpu, size_t room) : gpu_(std::move(gpu)), room_(room) {}
  Audited(const Audited&) = delete;
  Audited& operator=(const Audited&) = delete;
  ~Audited() override { EXPECT_EQ(held_, 0U); }

  size_t room() const override { return room_; }
  void* allocate(size_t bytes) override {
    EXPECT_LE(held_ += bytes, room_);
    return sizes_.emplace(gpu_->allocate(bytes), bytes).first->first;
  }
  void release(void* memory) noexcept override {
    held_ -= sizes_.extract(memory).mapped();
    gpu_->release(memory);
  }
  void clear(void* memory, size_t bytes) override { gpu_->clear(checked(memory, bytes), bytes); }
  void upload(void* to, const void* from, size_t bytes) override {
    gpu_->upload(checked(to, bytes), from, bytes);
  }
  void download(void* to, const void* from, size_t bytes) override {
    gpu_->download(to, checked(const_cast<void*>(from), bytes), bytes);
  }
  void run(const Kernel& kernel, size_t threads) override {
    ++all_launches;
    gpu_->run(kernel, threads);
  }

 private:
  void* checked(void* memory, size_t bytes) const {
    EXPECT_LE(bytes, sizes_.at(memory));
    return memory;
  }

  std::unique_ptr<Gpu> gpu_;
  size_t room_;
  size_t held_ = 0;
  std::map<void*, size_t> sizes_;
};

}  // namespace

std::unique_ptr<Gpu> test_gpu(size_t room) {
  const bool is_real = std::getenv("RESTRAP_TEST_CUDA") != nullptr;
  return std::make_unique<Audited>(is_real ? open_cuda() : std::make_unique<StandIn>(), room);
}

UsingTestGpu::UsingTestGpu(size_t room) : earlier_launches_(all_launches) {
  gpu_opener() = [room] { return test_gpu(room); };
}

UsingTestGpu::~UsingTestGpu() { gpu_opener() = open_cuda; }

size_t UsingTestGpu::launches() const { return all_launches - earlier_launches_; }

}  // namespace restrap::testing
