#include "restrap/internal/text.hpp"

#include "base/support/text.hpp"
#include "restrap/internal/fail.hpp"

namespace restrap {

char separator_from(std::string_view text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text == "space") return ' ';
  if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
    fail("⟦sep⟧ must be one character, such as ';', or tab or space, not {}.", in_quotes(text));
  }
  return text[0];
}

char decimal_from(std::string_view text) {
  if (text == "." || text == "point") return '.';
  if (text == "," || text == "comma") return ',';
  fail("⟦decimal⟧ must be point or comma, not {}.", in_quotes(text));
}

}  // namespace restrap
