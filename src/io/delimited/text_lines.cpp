#include "io/delimited/text_lines.hpp"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/support/text.hpp"
#include "io/limits.hpp"

namespace restrap {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

uint32_t line_ends_in(std::string_view text) {
  uint32_t feeds = 0;
  for (const char c : text) feeds += c == '\n' ? 1 : 0;
  return feeds > 0 ? feeds : std::ranges::count(text, '\r');
}

}  // namespace

TextLines::TextLines(Bytes& bytes, std::string encoding)
    : bytes_(bytes), encoding_(std::move(encoding)), converter_(nullptr, iconv_close) {
  if (encoding_.empty()) return;
  iconv_t opened = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    fail("⟦encoding⟧ cannot be {}. Use a name such as windows-1252, utf-16 or shift_jis.",
         in_quotes(encoding_));
  }
  converter_.reset(opened);
}

bool TextLines::append_to(std::string& text) {
  size_t end = 0;
  while (end == 0) {
    const size_t searched = held_.size();
    if (searched > kLongestLine) {
      fail("Line {} of {} is longer than {} MB, which is the limit.", lines_ + 1, bytes_.source(),
           kLongestLine / kMegabyte);
    }
    if (!decode_more()) {
      if (held_.empty()) return false;
      held_ += '\n';
    }
    const std::string_view fresh = std::string_view(held_).substr(searched);
    const auto last = std::find_if(fresh.rbegin(), fresh.rend(), ends_line);
    if (last != fresh.rend()) end = searched + (fresh.rend() - last);
  }
  const std::string_view lines(held_.data(), end);
  // Text in UTF-16 can pass for UTF-8, but for the zeros from its very start.
  if (lines_ == 0 && lines.substr(0, 2).find('\0') != std::string::npos) refuse("");
  if (const size_t valid = valid_utf8_size(lines); valid < end) refuse(lines.substr(0, valid));
  lines_ += line_ends_in(lines);
  if (lines_ > kMostLines) fail("{} has over 4 billion lines, the limit.", bytes_.source());
  text += lines;
  held_.erase(0, end);
  return true;
}

bool TextLines::decode_more() {
  if (!converter_) return bytes_.append_to(held_);
  const bool is_end = !bytes_.append_to(undecoded_);
  if (is_end && !undecoded_.empty()) refuse(held_);
  size_t left = undecoded_.size();
  size_t room = 4 * left + 16;
  held_.resize(held_.size() + room);
  // Null asks for a last letter that iconv has held back, in case an accent should follow it.
  char* from = is_end ? nullptr : undecoded_.data();
  char* to = &held_[held_.size() - room];
  const bool is_wrong =
      iconv(converter_.get(), &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ;
  held_.resize(held_.size() - room);
  if (is_wrong) refuse(held_);
  undecoded_.erase(0, undecoded_.size() - left);
  return !is_end;
}

void TextLines::refuse(std::string_view text_before) const {
  fail(
      "Line {} of {} is not {} text. Name the file's encoding, as in ⟦encoding=windows-1252⟧ "
      "(Excel's CSV) or ⟦encoding=utf-16⟧ (its Unicode Text), or save it as UTF-8.",
      lines_ + line_ends_in(text_before) + 1, bytes_.source(),
      encoding_.empty() ? "UTF-8" : printable(encoding_));
}

}  // namespace restrap
