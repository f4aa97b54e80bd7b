#include "io/xlsx/package.hpp"

#include <expat.h>
#include <minizip/unzip.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <new>
#include <utility>

#include "base/support/text.hpp"
#include "io/deferred_failure.hpp"
#include "io/limits.hpp"

namespace restrap {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

// The state of one pass of Expat.
struct Pass {
  const XmlReader& reader;
  const Package& package;
  const std::string& source;
  std::string text{};
  size_t depth = 0;
  DeferredFailure failure{};

  static void open(void* self, const char* name, const char** attributes) {
    constexpr size_t kDeepest = 100;
    Pass& pass = *static_cast<Pass*>(self);
    pass.failure.guard([&] {
      if (++pass.depth > kDeepest) pass.package.refuse_as_damaged();
      pass.text.clear();
      if (pass.reader.open) pass.reader.open({without_prefix(name), attributes});
    });
  }
  static void close(void* self, const char* name) {
    Pass& pass = *static_cast<Pass*>(self);
    --pass.depth;
    pass.failure.guard([&] {
      if (pass.reader.close) pass.reader.close(without_prefix(name), pass.text);
    });
  }
  static void add_text(void* self, const char* text, int size) {
    Pass& pass = *static_cast<Pass*>(self);
    pass.failure.guard([&] {
      if (pass.text.append(text, size).size() <= kLargestCell) return;
      fail("{} has a cell of more than {} MB, the limit.", pass.source, kLargestCell / kMegabyte);
    });
  }
  // Office writes no document types, and they can define text that expands without end.
  static void refuse_type(void* self, const char* /*name*/, const char* /*system*/,
                          const char* /*id*/, int /*has_subset*/) {
    Pass& pass = *static_cast<Pass*>(self);
    pass.failure.guard([&] { pass.package.refuse_as_damaged(); });
  }
};

}  // namespace

std::string_view Element::operator[](std::string_view attribute) const {
  for (const char** pair = attributes; *pair != nullptr; pair += 2) {
    if (without_prefix(pair[0]) == attribute) return pair[1];
  }
  return "";
}

// Zip libraries on Windows write backslashes.
std::string part_name(std::string_view reference, std::string_view folder) {
  std::string path(reference);
  std::ranges::replace(path, '\\', '/');
  return (std::filesystem::path("/") / folder / path).lexically_normal().relative_path();
}

Package::Package(std::string bytes, std::string source)
    : bytes_(std::move(bytes)), source_(std::move(source)), zip_(nullptr, unzClose) {
  zlib_filefunc64_def access{};
  fill_fopen64_filefunc(&access);
  access.zopen64_file = [](void* /*opaque*/, const void* name, int /*mode*/) -> void* {
    auto& memory = *static_cast<std::string*>(const_cast<void*>(name));
    return fmemopen(memory.data(), memory.size(), "rb");
  };
  zip_.reset(unzOpen2_64(&bytes_, &access));
  if (!zip_) refuse_as_damaged();
}

bool Package::locate(const std::string& part) {
  std::array<char, 512> name{};
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK;
       status = unzGoToNextFile(zip_.get())) {
    unzGetCurrentFileInfo64(zip_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr,
                            0);
    if (same_ignoring_case(part_name(name.data()), part)) return true;
  }
  return false;
}

bool Package::read(const std::string& part, const XmlReader& reader) {
  constexpr int kPiece = 1 << 16;
  if (!locate(part)) return false;
  if (unzOpenCurrentFile(zip_.get()) != UNZ_OK) refuse_as_damaged();
  const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                       XML_ParserFree);
  if (!parser) throw std::bad_alloc();
  Pass pass{reader, *this, source_};
  XML_SetUserData(parser.get(), &pass);
  XML_SetElementHandler(parser.get(), Pass::open, Pass::close);
  XML_SetCharacterDataHandler(parser.get(), Pass::add_text);
  XML_SetStartDoctypeDeclHandler(parser.get(), Pass::refuse_type);
  int64_t given = 0;
  for (int size = 1; size > 0;) {
    void* buffer = XML_GetBuffer(parser.get(), kPiece);
    if (buffer == nullptr) throw std::bad_alloc();
    size = unzReadCurrentFile(zip_.get(), buffer, kPiece);
    if (size < 0) refuse_as_damaged();
    spend(size);
    given += size;
    const XML_Status status = XML_ParseBuffer(parser.get(), size, size == 0 ? 1 : 0);
    pass.failure.rethrow();
    // Expat reads an unfinished tag afresh with each piece.
    const bool is_stuck = given - XML_GetCurrentByteIndex(parser.get()) > int64_t{kLargestCell};
    if (status != XML_STATUS_OK || is_stuck) refuse_as_damaged();
  }
  if (unzCloseCurrentFile(zip_.get()) != UNZ_OK) refuse_as_damaged();
  return true;
}

void Package::spend(uint64_t bytes) { check_expansion(bytes_.size(), spent_ += bytes, source_); }

void Package::refuse_as_damaged() const {
  fail("{} is a zip file or workbook that is damaged or cut short. Save it again.", source_);
}

}  // namespace restrap
