#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace restrap {
class Table;
struct Request;
}  // namespace restrap

#pragma GCC visibility push(default)
namespace restrap {

/// A named view of the caller's values. NaN, an empty text and "NA" are missing.
struct Column {
  /// Text that repeats, as each row's place among `levels`. A negative place is missing.
  struct Coded {
    /// What the order of a category's levels says about its reference.
    enum class Order : uint8_t {
      declared,    ///< the first is the reference, unless they are merely sorted
      ranked,      ///< the first is the reference
      incidental,  ///< nothing
    };

    std::span<const int32_t> places;
    std::span<const std::string> levels;
    bool is_category = false;  ///< in a model, even if the levels are numbers
    Order order = Order::declared;
    bool is_dated = false;  ///< the levels spell dates or times
  };
  /// Numbers that had more digits than a double, or fewer, before they became `values`.
  struct Converted {
    std::span<const double> values;
    std::span<const double> remainders{};  ///< what each whole number past 2^53 lost, if any did
    int bits = 53;                         ///< 24 for floats, which then compare as floats do
  };
  using Cells =
      std::variant<std::span<const double>, std::span<const std::string>, Coded, Converted>;
  /// Cells that are made only if the verb reads them. `as_labels` says that they will name groups.
  /// Their labels are taken as they are: only an empty one is missing, and none are merged.
  struct Deferred {
    size_t rows;
    std::function<Cells(bool as_labels)> load;
    /// That many of the first rows as labels, or nothing if they cannot be made. It lets a verb
    /// glance at a column that it does not use. Without it, a glance loads the column.
    std::function<std::optional<Cells>(size_t rows)> peek{};
    /// A frame's index, which a verb may glance at but never takes for data.
    bool is_index = false;

    size_t size() const { return rows; }
  };

  Column(std::string heading, std::span<const double> numbers)
      : name(std::move(heading)), values(numbers) {}
  Column(std::string heading, std::span<const std::string> texts)
      : name(std::move(heading)), values(texts) {}
  Column(std::string heading, Deferred cells)
      : name(std::move(heading)), values(std::move(cells)) {}

  std::string name;
  std::variant<std::span<const double>, std::span<const std::string>, Deferred> values;
};

/// A table of text, which may be gzipped, or an xlsx workbook. A verb reads only the columns that
/// it needs.
struct File {
  std::string path;               ///< "-" is standard input
  std::optional<char> sep{};      ///< ' ' is any run of spaces; found from the file if absent
  std::optional<char> decimal{};  ///< '.' or ','; found from the file if absent
  std::string encoding{};         ///< a name that iconv knows; UTF-8 if empty
  std::string sheet{};            ///< a name, or a number from 1; the first if empty
  /// Called now and then while it is read, and when a signal interrupts a wait. It may throw.
  std::function<void()> poll{};
};

/// What a verb works on. Columns are borrowed, and must outlive the call.
class Data {
 public:
  /// One column, named x.
  template <std::convertible_to<std::span<const double>> Numbers>
  Data(const Numbers& values) : source_(std::vector{Column("x", values)}) {}
  Data(std::initializer_list<Column> columns) : source_(std::vector(columns)) {}
  Data(std::vector<Column> columns) : source_(std::move(columns)) {}
  Data(File file);

  const std::variant<std::vector<Column>, File>& source() const { return source_; }

  /// How a file is read. It comes with the file, so that the core needs no reader.
  using Reader = Table (*)(const File&, const Request&);
  Reader reader() const { return reader_; }

  /// Texts that are missing values too, as `--na` gives them. A number matches by its value.
  std::vector<std::string> na;

 private:
  std::variant<std::vector<Column>, File> source_;
  Reader reader_ = nullptr;
};

}  // namespace restrap
#pragma GCC visibility pop
