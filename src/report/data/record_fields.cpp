#include "restrap/internal/record_fields.hpp"

#include <cmath>

namespace restrap {
namespace {

using Shape = FieldWriter::Shape;

template <class T>
FieldWriter::Value or_null(const std::optional<T>& value) {
  return value ? FieldWriter::Value(*value) : std::monostate();
}

template <class Fill>
void nest(FieldWriter& out, std::string_view key, Shape shape, Fill fill) {
  if (!out.open(key, shape)) return;
  fill();
  out.close(shape);
}

template <class T>
void write_values(FieldWriter& out, std::string_view key, const std::vector<T>& values) {
  nest(out, key, Shape::array, [&] {
    for (const T& value : values) out.field("", value);
  });
}

void write(FieldWriter& out, const Warning& warning) {
  out.field("code", warning.code);
  out.field("message", warning.message);
}

void write(FieldWriter& out, const Interval& interval) {
  out.field("name", interval.name);
  out.field("method", interval.method);
  out.field("level", interval.level);
  out.field("low", interval.low);
  out.field("high", interval.high);
  out.field("low_error", interval.low_error);
  out.field("high_error", interval.high_error);
  if (!interval.reason.empty()) out.field("reason", interval.reason);
}

void write(FieldWriter& out, const Test& test) {
  out.field("method", test.method);
  out.field("statistic_name", test.statistic_name);
  out.field("statistic", test.statistic);
  out.field("null", test.null);
  out.field("alternative", test.alternative);
  out.field("two_sided", test.two_sided);
  out.field("p", test.p);
  out.field("p_less", test.p_less);
  out.field("p_greater", test.p_greater);
  out.field("p_error", test.p_error);
  out.field("exact", test.exact);
  out.field("arrangements", test.arrangements);
  out.field("log10_arrangements", test.log10_arrangements);
  out.field("resamples", test.resamples);
  if (!std::isnan(test.p_maxt)) out.field("p_maxt", test.p_maxt);
  if (!std::isnan(test.q_bh)) out.field("q_bh", test.q_bh);
}

void write(FieldWriter& out, const Classical& classical) {
  out.field("name", classical.name);
  out.field("statistic", classical.statistic);
  out.field("df", classical.df);
  out.field("p", classical.p);
  out.field("low", classical.low);
  out.field("high", classical.high);
}

void write(FieldWriter& out, const GroupSummary& group) {
  out.field("label", group.label);
  out.field("n", group.n);
  out.field("estimate", group.estimate);
}

void write(FieldWriter& out, const Gate& gate) {
  out.field("outcome", gate.outcome_name());
  out.field("below", gate.below);
  out.field("above", gate.above);
}

void write(FieldWriter& out, const Coverage& coverage) {
  out.field("method", coverage.method);
  out.field("level", coverage.level);
  out.field("coverage", coverage.coverage);
  out.field("miss_low", coverage.miss_low);
  out.field("miss_high", coverage.miss_high);
  out.field("median_width", coverage.median_width);
  out.field("coverage_error", coverage.coverage_error);
  out.field("miss_low_error", coverage.miss_low_error);
  out.field("miss_high_error", coverage.miss_high_error);
  out.field("median_width_error", coverage.median_width_error);
  out.field("open", coverage.open);
}

void write(FieldWriter& out, const Rate& rate) {
  out.field("name", rate.name);
  out.field("rate", rate.rate);
  out.field("error", rate.error);
}

void write(FieldWriter& out, const Influence& influence) {
  out.field("unit", influence.unit);
  out.field("estimate_without", influence.estimate_without);
}

void write(FieldWriter& out, const Validation& validation) {
  out.field("model", validation.model);
  out.field("scheme", validation.scheme);
  out.field("fold_count", validation.fold_count);
  out.field("repeats", validation.repeats);
  out.field("training", validation.training);
  out.field("baseline", validation.baseline);
  if (!validation.against.empty()) out.field("against", validation.against);
  write_values(out, "folds", validation.folds);
}

void write(FieldWriter& out, const Result& result);

template <class T>
void write_object(FieldWriter& out, std::string_view key, const T& item) {
  nest(out, key, Shape::object, [&] { write(out, item); });
}

template <class T>
void write_objects(FieldWriter& out, std::string_view key, const std::vector<T>& items) {
  nest(out, key, Shape::array, [&] {
    for (const T& item : items) write_object(out, "", item);
  });
}

template <class T>
void write_if_any(FieldWriter& out, std::string_view key, const std::optional<T>& value) {
  if (value) write_object(out, key, *value);
}

template <class T>
void write_if_any(FieldWriter& out, std::string_view key, const std::vector<T>& items) {
  if (!items.empty()) write_objects(out, key, items);
}

void write(FieldWriter& out, const Result& result) {
  out.field("name", result.name);
  out.field("formula", result.formula);
  out.field("group", or_null(result.group));
  out.field("n", result.n);
  out.field("design", result.design);
  out.field("estimate", result.estimate);
  out.field("se", result.se);
  out.field("bias", result.bias);
  out.field("undefined", result.undefined);
  write_objects(out, "intervals", result.intervals);
  write_if_any(out, "test", result.test);
  write_if_any(out, "classical", result.classical);
  if (!result.effect.empty()) out.field("effect", result.effect);
  write_if_any(out, "groups", result.groups);
  write_if_any(out, "gate", result.gate);
  if (result.validation) write(out, *result.validation);
  write_if_any(out, "coverage", result.coverage);
  write_if_any(out, "rejections", result.rejections);
  write_if_any(out, "warned", result.warned);
  if (!result.influence.empty()) out.field("most_influential", or_null(result.most_influential));
  write_if_any(out, "influence", result.influence);
}

}  // namespace

void write_fields(const Result& result, FieldWriter& out) { write_object(out, "", result); }

void write_fields(const Record& record, FieldWriter& out) {
  nest(out, "", Shape::object, [&] {
    out.field("version", record.version);
    out.field("command", record.command);
    out.field("seed", or_null(record.seed));
    out.field("resamples", record.resamples);
    write_objects(out, "warnings", record.warnings);
    write_objects(out, "results", record.results);
    write_if_any(out, "omnibus", record.omnibus);
    write_values(out, "notes", record.notes);
    if (!record.methods.empty()) out.field("methods", record.methods);
  });
}

}  // namespace restrap
