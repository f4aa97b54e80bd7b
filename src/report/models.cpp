#include "report/models.hpp"

#include "restrap/restrap.hpp"

namespace restrap {

void write(JsonWriter& /*json*/, const Validation& /*validation*/) {}
std::string cv_text(const Record& /*record*/) { throw Error("cv is not built yet."); }
std::string regress_text(const Record& record) { return cv_text(record); }
std::string cv_csv(const Record& record) { return cv_text(record); }
std::string folds_csv(const Record& record) { return cv_text(record); }
std::string predictions_csv(const Record& record) { return cv_text(record); }
Record regress(const Data&, const std::string&, const Options&) {
  throw Error("regress is not built yet.");
}
Record cv(const Data&, const std::vector<std::string>&, const Options&) {
  throw Error("cv is not built yet.");
}

}  // namespace restrap
