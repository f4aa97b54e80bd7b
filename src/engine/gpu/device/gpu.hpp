#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <type_traits>

namespace restrap {

struct Kernel;

/// A GPU, as far as restrap needs one. Each call has finished when it returns, or throws Error.
class Gpu {
 public:
  virtual ~Gpu() = default;

  /// How many bytes a verb may hold there.
  virtual size_t room() const = 0;
  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void clear(void* memory, size_t bytes) = 0;
  virtual void upload(void* to, const void* from, size_t bytes) = 0;
  virtual void download(void* to, const void* from, size_t bytes) = 0;
  /// Calls the kernel with each number below `threads`, in no set order.
  virtual void run(const Kernel& kernel, size_t threads) = 0;

  /// What the CPU did by a shortcut that leaves nothing heavy for the GPU. The record lists it.
  std::set<std::string> shortcuts;
};

/// The first CUDA device, or an Error that says why there is none.
std::unique_ptr<Gpu> open_cuda();

/// What `--device cuda` calls: open_cuda, unless a test has put a stand-in here.
std::function<std::unique_ptr<Gpu>()>& gpu_opener();

/// A launch does at most about so many additions, so that progress and Ctrl-C come between
/// launches.
inline constexpr double kMostWorkInALaunch = 5e10;

/// An array in the GPU's memory. Each call gives its address there, and may discard what it held.
template <class T>
class GpuArray {
 public:
  static_assert(std::is_trivially_copyable_v<T>);

  explicit GpuArray(Gpu& gpu) : gpu_(gpu) {}
  GpuArray(const GpuArray&) = delete;
  GpuArray& operator=(const GpuArray&) = delete;
  ~GpuArray() { release(); }

  T* resize(size_t count) {
    if (count <= capacity_) return data_;
    release();
    data_ = static_cast<T*>(gpu_.allocate(count * sizeof(T)));
    capacity_ = count;
    return data_;
  }
  T* zeros(size_t count) {
    gpu_.clear(resize(count), count * sizeof(T));
    return data_;
  }
  T* upload(std::span<const T> values) {
    if (!values.empty()) gpu_.upload(resize(values.size()), values.data(), values.size_bytes());
    return data_;
  }
  void download(std::span<T> values) const {
    gpu_.download(values.data(), data_, values.size_bytes());
  }

 private:
  void release() {
    if (data_ != nullptr) gpu_.release(data_);
    data_ = nullptr;
    capacity_ = 0;
  }

  Gpu& gpu_;
  T* data_ = nullptr;
  size_t capacity_ = 0;
};

}  // namespace restrap
