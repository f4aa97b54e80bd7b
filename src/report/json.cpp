#include "report/json_writer.hpp"
#include "restrap/report.hpp"

namespace restrap {
namespace {

void write(JsonWriter& json, const Interval& interval) {
  json.field("name", interval.name);
  json.field("method", interval.method);
  json.field("level", interval.level);
  json.field("low", interval.low);
  json.field("high", interval.high);
  json.field("low_error", interval.low_error);
  json.field("high_error", interval.high_error);
  if (!interval.reason.empty()) json.field("reason", interval.reason);
}

void write(JsonWriter& json, const Result& result) {
  json.field("name", result.name);
  json.field("formula", result.formula);
  json.field("group", result.group);
  json.field("n", result.n);
  json.field("design", result.design);
  json.field("estimate", result.estimate);
  json.field("se", result.se);
  json.field("bias", result.bias);
  json.field("undefined", result.undefined);
  json.objects("intervals", result.intervals, [&](const Interval& each) { write(json, each); });
  if (result.influence.empty()) return;
  json.field("most_influential", result.most_influential);
  json.objects("influence", result.influence, [&](const Influence& each) {
    json.field("unit", each.unit);
    json.field("estimate_without", each.estimate_without);
  });
}

}  // namespace

std::string to_json(const Record& record) {
  JsonWriter json;
  json.object("", [&] {
    json.field("version", record.version);
    json.field("command", record.command);
    json.field("seed", record.seed);
    json.field("resamples", record.resamples);
    json.objects("warnings", record.warnings, [&](const Warning& warning) {
      json.field("code", warning.code);
      json.field("message", warning.message);
    });
    json.objects("results", record.results, [&](const Result& result) { write(json, result); });
  });
  return json.finish();
}

}  // namespace restrap
