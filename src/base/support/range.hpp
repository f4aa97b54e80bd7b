#pragma once

#include <cstddef>
#include <span>

namespace restrap {

struct Range {
  size_t begin;
  size_t end;
  size_t size() const { return end - begin; }

  template <class T>
  std::span<T> of(std::span<T> all) const {
    return all.subspan(begin, size());
  }
};

}  // namespace restrap
