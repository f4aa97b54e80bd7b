#include "fields.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "restrap/bindings.hpp"

namespace restrap::python {
namespace {

nb::object object_of(std::monostate /*nothing*/) { return nb::none(); }
nb::object object_of(bool value) { return nb::bool_(value); }
nb::object object_of(uint64_t value) { return nb::int_(value); }
nb::object object_of(double value) { return nb::float_(value + 0.0); }

nb::object object_of(std::string_view text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), size, "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

nb::object object_of(const FieldWriter::Value& value) {
  return std::visit([](auto each) { return object_of(each); }, value);
}

class ObjectWriter final : public FieldWriter {
 public:
  ObjectWriter(nb::handle make, bool has_influence) : make_(make), has_influence_(has_influence) {}

  void field(std::string_view key, const Value& value) override { add(key, object_of(value)); }

  bool open(std::string_view key, Shape shape) override {
    if (key == "influence" && !has_influence_) return false;
    open_.push_back({key, shape == Shape::object ? nb::object(nb::dict()) : nb::list()});
    return true;
  }

  void close(Shape shape) override {
    auto [key, made] = std::move(open_.back());
    open_.pop_back();
    if (shape == Shape::object) made = make_(name(key.empty() ? open_.back().key : key), made);
    add(key, made);
  }

  nb::object finish() const { return open_[0].container[0]; }

 private:
  struct Open {
    std::string_view key;
    nb::object container;
  };

  const nb::object& name(std::string_view key) {
    nb::object& known = names_[key];
    if (!known.is_valid()) known = object_of(key);
    return known;
  }

  void add(std::string_view key, nb::handle value) {
    if (key.empty()) return nb::borrow<nb::list>(open_.back().container).append(value);
    open_.back().container[name(key)] = value;
  }

  nb::handle make_;
  bool has_influence_;
  std::vector<Open> open_ = {{"", nb::list()}};
  std::unordered_map<std::string_view, nb::object> names_;
};

// A field is either always or never a real number.
class FrameColumn {
 public:
  void set(size_t first, size_t end, const FieldWriter::Value& value) {
    if (const double* real = std::get_if<double>(&value)) {
      reals_.resize(std::max(reals_.size(), end), kNaN);
      std::fill(&reals_[first], reals_.data() + end, *real + 0.0);
    } else {
      others_.resize(std::max(others_.size(), end), nb::none());
      std::fill(&others_[first], others_.data() + end, object_of(value));
    }
  }

  nb::object finish(size_t rows) {
    if (reals_.empty()) others_.resize(rows, nb::none());
    if (reals_.empty()) return nb::cast(others_);
    reals_.resize(rows, kNaN);
    return numpy_copy(reals_);
  }

 private:
  std::vector<double> reals_;
  std::vector<nb::object> others_;
};

class ColumnWriter final : public FieldWriter {
 public:
  ColumnWriter(const std::vector<std::string>& arrays, nb::handle name_of)
      : arrays_(arrays), name_of_(name_of) {}

  void field(std::string_view key, const Value& value) override {
    if (is_in_array_) return column(key).set(rows_, rows_ + 1, value);
    shared_.emplace_back(&column(key), value);
  }

  bool open(std::string_view key, Shape shape) override {
    if (shape == Shape::array && std::ranges::count(arrays_, key) == 0) return false;
    is_in_array_ = is_in_array_ || shape == Shape::array;
    if (!key.empty()) part_ = key;
    return true;
  }

  void close(Shape shape) override {
    if (is_in_array_ && shape == Shape::object) {
      ++rows_;
    } else {
      is_in_array_ = false;
      part_ = "";
    }
  }

  void add(const Result& result) {
    const size_t first = rows_;
    write_fields(result, *this);
    rows_ = std::max(rows_, first + 1);
    for (const auto& [column, value] : shared_) column->set(first, rows_, value);
    shared_.clear();
  }

  nb::dict finish() {
    nb::dict all;
    for (const std::string& name : names_) all[name.c_str()] = columns_[name].finish(rows_);
    return all;
  }

 private:
  FrameColumn& column(std::string_view key) {
    FrameColumn*& known = known_[{part_, key}];
    if (known != nullptr) return *known;
    const auto [named, is_new] = columns_.try_emplace(nb::cast<std::string>(name_of_(part_, key)));
    if (is_new) names_.push_back(named->first);
    return *(known = &named->second);
  }

  const std::vector<std::string>& arrays_;
  nb::handle name_of_;
  std::vector<std::string> names_;
  std::map<std::string, FrameColumn> columns_;
  std::map<std::pair<std::string_view, std::string_view>, FrameColumn*> known_;
  std::vector<std::pair<FrameColumn*, Value>> shared_;  // by all the rows of this result
  std::string_view part_;
  bool is_in_array_ = false;
  size_t rows_ = 0;
};

}  // namespace

nb::object objects_of(const Record& record, nb::handle make) {
  ObjectWriter writer(make, false);
  write_fields(record, writer);
  return writer.finish();
}

nb::object objects_of(const Result& result, nb::handle make) {
  ObjectWriter writer(make, true);
  write_fields(result, writer);
  return writer.finish();
}

nb::dict columns_of(const Record& record, const std::vector<std::string>& arrays,
                    nb::handle name_of) {
  ColumnWriter writer(arrays, name_of);
  for (const Result& result : record.results) writer.add(result);
  return writer.finish();
}

}  // namespace restrap::python
