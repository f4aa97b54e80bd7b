#include "base/support/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

namespace restrap {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

bool is_ascii(std::string_view text) {
  unsigned char seen = 0;
  for (const char c : text) seen |= static_cast<unsigned char>(c);
  return seen < 0x80;
}

// Takes one character off the text, or one byte and returns -1 if it is not UTF-8.
int32_t take_character(std::string_view& text) {
  int32_t code = -1;
  const auto size = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  text.remove_prefix(std::max<utf8proc_ssize_t>(size, 1));
  return code;
}

std::string normalised(std::string_view text, int options) {
  constexpr size_t kLongest = 1000;  // ordering a run of accents takes quadratic time
  if (is_ascii(text) || text.size() > kLongest) return std::string(text);
  uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const uint8_t*>(text.data()), static_cast<utf8proc_ssize_t>(text.size()),
      &mapped, static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
  const std::unique_ptr<uint8_t, void (*)(void*)> owned(mapped, std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

// Controls, and the marks that reorder the text around them or that XML forbids.
bool is_unprintable(int32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0xFFFE || code == 0xFFFF;
}

// Edits needed to turn a into b, where swapping two neighbours is one edit.
size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector edits(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        edits[i][j] = i + j;
        continue;
      }
      const size_t change = lower(a[i - 1]) == lower(b[j - 1]) ? 0 : 1;
      edits[i][j] =
          std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1, edits[i - 1][j - 1] + change});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
      }
    }
  }
  return edits[a.size()][b.size()];
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t start = 0; start <= text.size(); start += pieces.back().size() + 1) {
    pieces.push_back(text.substr(start, text.find(separator, start) - start));
  }
  return pieces;
}

std::string_view without_padding(std::string_view text) {
  using namespace std::string_view_literals;
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" "sv, "\t"sv, "\0"sv, "\u00A0"sv, "\u2009"sv, "\u200B"sv,
                                         "\u202F"sv, "\u3000"sv, "\uFEFF"sv}) {
      // One byte settles nearly every case, without a call to memcmp.
      if (text.starts_with(space[0]) && text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space.back()) && text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string key;
  for (const char c :
       normalised(trimmed(text), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE)) {
    const bool is_space = c == ' ' || c == '\t' || c == '\n' || c == '\r';
    if (!is_space || !key.ends_with(' ')) key += is_space ? ' ' : lower(c);
  }
  return key;
}

std::string composed(std::string_view text) { return normalised(text, 0); }

size_t valid_utf8_size(std::string_view text) {
  if (is_ascii(text)) return text.size();
  for (std::string_view rest = text; !rest.empty();) {
    const size_t position = text.size() - rest.size();
    if (static_cast<unsigned char>(rest[0]) < 0x80) {
      rest.remove_prefix(1);
    } else if (take_character(rest) < 0) {
      return position;
    }
  }
  return text.size();
}

std::optional<size_t> find_name(std::span<const std::string> names, std::string_view wanted) {
  auto found = std::find(names.begin(), names.end(), wanted);
  if (found != names.end()) return found - names.begin();
  const auto alike = [key = folded(wanted)](const std::string& name) {
    return folded(name) == key;
  };
  if (std::count_if(names.begin(), names.end(), alike) != 1) return std::nullopt;
  return std::find_if(names.begin(), names.end(), alike) - names.begin();
}

std::optional<std::string> nearest_name(std::span<const std::string> names,
                                        std::string_view wanted) {
  constexpr size_t kLongest = 64;
  wanted = wanted.substr(0, kLongest);
  std::optional<std::string> nearest;
  size_t best = std::min(wanted.size(), 2 + wanted.size() / 3);
  for (const std::string& name : names) {
    const bool extends = wanted.size() >= 3 && name.starts_with(wanted);
    const size_t distance = extends ? 1 : typing_distance(name.substr(0, kLongest), wanted);
    if (distance < best) {
      best = distance;
      nearest = name;
    }
  }
  return nearest;
}

std::string did_you_mean(std::span<const std::string> names, std::string_view wanted) {
  const auto nearest = nearest_name(names, wanted);
  return nearest ? fmt::format(" Did you mean {}?", in_quotes(*nearest)) : "";
}

std::string_view start_of(std::string_view text, size_t bytes) {
  while (bytes > 0 && bytes < text.size() && continues_character(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

std::string listed(std::span<const std::string> names, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i > 0 ? ", " : "") + printable(start_of(names[i], 60));
  }
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

std::string in_quotes(std::string_view text) {
  const std::string_view kept = start_of(text, 80);
  return fmt::format("'{}{}'", printable(kept), kept.size() < text.size() ? "..." : "");
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const char* const start = text.data();
    const bool is_replaced = is_unprintable(take_character(text));
    safe += is_replaced ? "?" : std::string_view(start, text.data());
  }
  return safe;
}

size_t text_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += utf8proc_charwidth(std::max(take_character(text), 0));
  return width;
}

std::string with_commas(double count) {
  if (count >= 1e15) return fmt::format("{:.3g}", count);
  std::string digits = fmt::format("{:.0f}", count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(double count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace restrap
