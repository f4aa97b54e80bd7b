#include "support/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace restrap {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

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

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

bool same_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

std::optional<size_t> find_name(std::span<const std::string> names, std::string_view wanted) {
  const auto alike = [&](const std::string& name) { return same_ignoring_case(name, wanted); };
  auto found = std::find(names.begin(), names.end(), wanted);
  if (found == names.end() && std::count_if(names.begin(), names.end(), alike) == 1) {
    found = std::find_if(names.begin(), names.end(), alike);
  }
  if (found == names.end()) return std::nullopt;
  return found - names.begin();
}

std::string did_you_mean(std::span<const std::string> names, std::string_view wanted) {
  constexpr size_t kLongest = 64;
  wanted = wanted.substr(0, kLongest);
  const std::string* nearest = nullptr;
  size_t best = std::min(wanted.size(), 2 + wanted.size() / 3);
  for (const std::string& name : names) {
    const bool extends = wanted.size() >= 3 && name.starts_with(wanted);
    const size_t distance = extends ? 1 : typing_distance(name.substr(0, kLongest), wanted);
    if (distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  return nearest != nullptr ? fmt::format(" Did you mean {}?", in_quotes(*nearest)) : "";
}

std::string listed(std::span<const std::string> names, size_t most) {
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i > 0 ? ", " : "") + printable(names[i].substr(0, 60));
  }
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

std::string in_quotes(std::string_view text) {
  size_t kept = std::min<size_t>(text.size(), 80);
  while (kept > 0 && kept < text.size() && continues_character(text[kept])) --kept;
  return fmt::format("'{}{}'", printable(text.substr(0, kept)), kept < text.size() ? "..." : "");
}

std::string printable(std::string_view text) {
  std::string safe;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool c1_control = byte == 0xC2 && i + 1 < text.size() &&
                            (static_cast<unsigned char>(text[i + 1]) & 0xE0U) == 0x80U;
    if (c1_control) ++i;
    safe += c1_control || byte < 0x20 || byte == 0x7F ? '?' : text[i];
  }
  return safe;
}

size_t text_width(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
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
