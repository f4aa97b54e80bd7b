#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace restrap {

/// An XML element as it opens. Names are without their prefixes.
struct Element {
  std::string_view name;
  const char** attributes;

  /// Empty if it has no such attribute.
  std::string_view operator[](std::string_view attribute) const;
};

struct XmlReader {
  std::function<void(const Element&)> open{};
  /// Gets the text since the last tag.
  std::function<void(std::string_view name, std::string_view text)> close{};
};

/// A part's name from the root, for a reference to it from a folder that is empty or ends in "/".
std::string part_name(std::string_view reference, std::string_view folder = "");

/// A zip file of XML parts, as Office files are.
class Package {
 public:
  Package(std::string bytes, std::string source);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;

  /// Streams a part through the reader. False if there is no such part.
  bool read(const std::string& part, const XmlReader& reader);
  /// Counts bytes that were made from the file's against the limit on its expansion.
  void spend(uint64_t bytes);
  [[noreturn]] void refuse_as_damaged() const;

 private:
  bool locate(const std::string& part);

  std::string bytes_;
  std::string source_;
  std::unique_ptr<void, int (*)(void*)> zip_;
  uint64_t spent_ = 0;
};

}  // namespace restrap
