#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>
#include "restrap/internal/processes.hpp"

#include "design/design.hpp"
#include "engine/workers.hpp"

// One verb on several processes. The leader runs it as usual, but asks for the output of each heavy
// loop. A follower runs the same verb, reads the earlier loops' outputs instead of computing them,
// and stops once it has done its range of the next.
namespace restrap {

/// Writes values out or reads them back, so that one function describes both.
class Transfer {
 public:
  explicit Transfer(std::string& out) : out_(&out) {}
  explicit Transfer(std::string_view& in) : in_(&in) {}

  template <class T>
  void items(std::span<T> values) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes(values.data(), values.size_bytes());
  }
  template <class T>
  void item(T& value) {
    items(std::span(&value, 1));
  }
  /// A vector or a string, with its length.
  template <class List>
  void list(List& values) {
    length(values);
    items(std::span(values));
  }
  template <class List>
  void length(List& values) {
    size_t size = values.size();
    item(size);
    values.resize(size);
  }
  /// What is read is appended.
  template <class T>
  void more(std::vector<T>& values) {
    if (in_ == nullptr) return list(values);
    std::vector<T> share;
    list(share);
    values.insert(values.end(), share.begin(), share.end());
  }
  /// A total of whole numbers. What is read is added to it.
  template <class T, class Add>
  void total(T& sum, Add add) {
    T share = sum;
    item(share);
    if (in_ != nullptr) add(sum, share);
  }

 private:
  void bytes(void* place, size_t size);

  std::string* out_ = nullptr;
  std::string_view* in_ = nullptr;
};

/// Lists everything that a range of a loop's jobs produces.
using Outputs = std::function<void(Range jobs, Transfer&)>;

/// `Workers::for_each`, on the followers if there are any. Every heavy loop on the CPU comes here,
/// and is refused if the GPU was asked for.
void distribute(const Workers& workers, size_t count, bool is_long, const Workers::Job& job,
                const Outputs& outputs);

/// The same for jobs whose own heavy loops are distributed. A follower does those loops, and the
/// leader then runs the job on their outputs.
void distribute_nested(const Workers& workers, size_t count, const Workers::Job& job);

/// How many jobs can run at once. Unlike the threads, it is the same for leader and followers.
size_t width_of(const Workers& workers);

/// The items of these jobs, if each has `each` of them and the last has the rest.
template <class List>
auto items_of(Range jobs, size_t each, List& all) {
  return Range{std::min(all.size(), jobs.begin * each), std::min(all.size(), jobs.end * each)}.of(
      std::span(all));
}

/// Makes this verb the one that leads or follows, unless it was called from inside that one.
void claim_role(const Progress& progress);

/// While it lives, this thread's loops stay in this process.
class Undistributed {
 public:
  Undistributed();
  Undistributed(const Undistributed&) = delete;
  Undistributed& operator=(const Undistributed&) = delete;
  ~Undistributed();

  struct Role;

 private:
  Role* outer_;
};

}  // namespace restrap
