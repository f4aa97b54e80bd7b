#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace restrap {

/// Numbers distinct keys from 0, as they first appear. A std::unordered_map, with its allocation
/// for each key, takes longer over a column of identifiers than reading them does.
class Dictionary {
 public:
  size_t size() const { return ends_.size() - 1; }

  /// The key's number, which for a new one is the former size.
  uint32_t number(std::string_view key) {
    if (2 * size() >= slots_.size()) grow();
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(key));
    size_t at = wrapped(hash);
    for (; slots_[at].number != kFree; at = wrapped(at + 1)) {
      if (slots_[at].hash == hash && key_of(slots_[at].number) == key) return slots_[at].number;
    }
    slots_[at] = {hash, static_cast<uint32_t>(size())};
    ends_.push_back(keys_.append(key).size());
    return slots_[at].number;
  }

 private:
  static constexpr uint32_t kFree = UINT32_MAX;
  struct Slot {
    uint32_t hash = 0;
    uint32_t number = kFree;
  };

  size_t wrapped(size_t at) const { return at & (slots_.size() - 1); }
  std::string_view key_of(size_t number) const {
    return {keys_.data() + ends_[number], ends_[number + 1] - ends_[number]};
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 16 : 2 * slots_.size());
    old.swap(slots_);
    for (const Slot slot : old) {
      if (slot.number == kFree) continue;
      size_t at = wrapped(slot.hash);
      while (slots_[at].number != kFree) at = wrapped(at + 1);
      slots_[at] = slot;
    }
  }

  std::vector<Slot> slots_;
  std::string keys_;
  std::vector<size_t> ends_ = {0};
};

}  // namespace restrap
