#pragma once

#include <minizip/zip.h>
#include <zlib.h>

#include <map>
#include <string>
#include <string_view>

namespace restrap::testing {

inline std::string gzipped(std::string text) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), 0);
  stream.next_in = reinterpret_cast<Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

using Parts = std::map<std::string, std::string>;

inline void write_zip(const std::string& path, const Parts& parts) {
  zipFile zip = zipOpen(path.c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, text] : parts) {
    zipOpenNewFileInZip(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                        Z_BEST_SPEED);
    zipWriteInFileInZip(zip, text.data(), text.size());
    zipCloseFileInZip(zip);
  }
  zipClose(zip, nullptr);
}

inline std::string worksheet(std::string_view rows, const std::string& rest = "") {
  return "<worksheet><sheetData>" + std::string(rows) + "</sheetData>" + rest + "</worksheet>";
}

/// Its shared strings are id, dose and day. Style 1 is a date, and 2 a time.
inline Parts workbook(std::string_view rows) {
  return {
      {"xl/workbook.xml", R"(<workbook><sheets><sheet name="Data" r:id="a"/></sheets></workbook>)"},
      {"xl/_rels/workbook.xml.rels",
       R"(<Relationships><Relationship Id="a" Target="worksheets/a.xml"/>
          <Relationship Id="b" Target="/xl/worksheets/b.xml"/></Relationships>)"},
      {"xl/sharedStrings.xml",
       "<sst><si><t>id</t></si><si><r><t>do</t></r><r><t>se</t></r><rPh><t>x</t></rPh></si>"
       "<si><t>day</t></si></sst>"},
      {"xl/styles.xml",
       R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot; days&quot;"/></numFmts>
          <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
          <cellXfs><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="45"/></cellXfs></styleSheet>)"},
      {"xl/worksheets/a.xml", worksheet(rows)}};
}

}  // namespace restrap::testing
