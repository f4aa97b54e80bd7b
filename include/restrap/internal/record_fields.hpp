#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "restrap/record.hpp"

// The record's fields are listed once, for JSON and for Python. No tree is built: that of a
// million-row jackknife would take twenty times the memory of its text.
#pragma GCC visibility push(default)
namespace restrap {

/// Is given nested objects and arrays, in order. Inside an array the key is empty. Keys and
/// texts last as long as the record does.
class FieldWriter {
 public:
  using Value = std::variant<std::monostate, double, uint64_t, bool, std::string_view>;
  enum class Shape : uint8_t { object, array };

  virtual ~FieldWriter() = default;

  virtual void field(std::string_view key, const Value& value) = 0;
  /// False passes over what is inside, and its close.
  virtual bool open(std::string_view key, Shape shape) = 0;
  virtual void close(Shape shape) = 0;
};

/// Each gives the writer one object.
void write_fields(const Record& record, FieldWriter& out);
void write_fields(const Result& result, FieldWriter& out);

}  // namespace restrap
#pragma GCC visibility pop
