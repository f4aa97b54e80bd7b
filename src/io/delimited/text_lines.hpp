#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "io/bytes.hpp"

namespace restrap {

/// Bytes as UTF-8 text, in pieces that end where a line does.
class TextLines {
 public:
  /// `encoding` is a name that iconv knows, or empty for UTF-8.
  TextLines(Bytes& bytes, std::string encoding);

  /// Adds one or more whole lines to `text`. False at the end.
  bool append_to(std::string& text);

 private:
  bool decode_more();
  [[noreturn]] void refuse(std::string_view text_before) const;

  Bytes& bytes_;
  std::string encoding_;
  std::unique_ptr<void, int (*)(void*)> converter_;
  std::string undecoded_;
  std::string held_;
  uint64_t lines_ = 0;
};

}  // namespace restrap
