#pragma once

#include "report/json_writer.hpp"
#include "restrap/inferences.hpp"

// Each writes its fields into the object that is open.
namespace restrap {

void write(JsonWriter& json, const Interval& interval);
void write(JsonWriter& json, const Test& test);

}  // namespace restrap
