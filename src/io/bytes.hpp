#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

struct z_stream_s;

namespace restrap {

/// The bytes of a file or of standard input, unpacked if they are gzip.
class Bytes {
 public:
  /// `poll` is as `File::poll`.
  explicit Bytes(const std::string& path, std::function<void()> poll = {});

  /// "mice.csv" or "standard input", for a message.
  const std::string& source() const { return source_; }
  /// How many bytes there will be, or 0 if that is not known.
  uint64_t expected() const { return expected_; }
  /// Tells the kind of file, before anything is read.
  bool starts_with(std::string_view signature) const { return held_.starts_with(signature); }
  /// Adds the next piece to `text`. False at the end.
  bool append_to(std::string& text);

 private:
  void open(const std::string& path);
  bool was_interrupted() const;
  bool read(std::string& text);
  bool unpack(std::string& text);

  std::string source_;
  std::function<void()> poll_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_;
  std::shared_ptr<z_stream_s> gzip_;
  std::string held_;
  bool is_inside_member_ = false;
  uint64_t expected_ = 0;
  uint64_t read_ = 0;
  uint64_t unpacked_ = 0;
};

}  // namespace restrap
