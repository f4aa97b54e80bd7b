#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "report/gathered.hpp"
#include "restrap/internal/record_fields.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

std::string spelled(std::monostate /*nothing*/) { return "null"; }
std::string spelled(bool value) { return value ? "true" : "false"; }
std::string spelled(uint64_t value) { return std::to_string(value); }

std::string spelled(double value) {
  return std::isfinite(value) ? fmt::format("{}", value + 0.0) : "null";
}

std::string spelled(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

class JsonWriter final : public FieldWriter {
 public:
  explicit JsonWriter(const Sink& sink) : sink_(sink) {}

  void field(std::string_view key, const Value& value) override {
    literal(key, std::visit([](auto each) { return spelled(each); }, value));
  }

  bool open(std::string_view key, Shape shape) override {
    literal(key, shape == Shape::object ? "{" : "[");
    ++depth_;
    is_first_ = true;
    return true;
  }

  void close(Shape shape) override {
    constexpr size_t kPiece = 1U << 16U;
    --depth_;
    if (!is_first_) text_.append("\n").append(2 * depth_, ' ');
    text_ += shape == Shape::object ? '}' : ']';
    is_first_ = false;
    if (depth_ == 0) text_ += '\n';
    if (depth_ > 0 && text_.size() < kPiece) return;
    sink_(text_);
    text_.clear();
  }

 private:
  void literal(std::string_view key, std::string_view value) {
    if (depth_ > 0) text_.append(is_first_ ? "\n" : ",\n").append(2 * depth_, ' ');
    if (!key.empty()) text_.append("\"").append(key).append("\": ");
    text_ += value;
    is_first_ = false;
  }

  const Sink& sink_;
  std::string text_;  // not yet passed on
  size_t depth_ = 0;
  bool is_first_ = true;
};

}  // namespace

void write_json(const Record& record, const Sink& sink) {
  JsonWriter json(sink);
  write_fields(record, json);
}

std::string to_json(const Record& record) {
  return gathered([&](const Sink& sink) { write_json(record, sink); });
}

}  // namespace restrap
