#include "io/bytes.hpp"

#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <new>
#include <utility>

#include "base/support/text.hpp"
#include "io/limits.hpp"

namespace restrap {
namespace {

constexpr unsigned kPiece = 1U << 16U;

int close_unless_stdin(FILE* file) { return file == stdin ? 0 : std::fclose(file); }

std::shared_ptr<z_stream> gzip_stream() {
  std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  constexpr int kGzipHeader = 16;
  if (inflateInit2(stream.get(), kGzipHeader + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  return stream;
}

}  // namespace

Bytes::Bytes(const std::string& path, std::function<void()> poll)
    : source_(path == "-" ? "standard input" : printable(path)),
      poll_(poll ? std::move(poll) : [] {}),
      file_(nullptr, close_unless_stdin) {
  open(path);
  read(held_);
  struct stat status {};
  if (starts_with("\x1F\x8B")) {
    gzip_ = gzip_stream();
    gzip_->avail_in = held_.size();
  } else if (fstat(fileno(file_.get()), &status) == 0) {
    expected_ = status.st_size;
  }
}

bool Bytes::append_to(std::string& text) {
  if (gzip_) return unpack(text);
  if (held_.empty()) return read(text);
  text += std::exchange(held_, "");
  return true;
}

// Opening a named pipe waits for its writer.
void Bytes::open(const std::string& path) {
  while (!file_) {
    file_.reset(path == "-" ? stdin : std::fopen(path.c_str(), "rbe"));
    if (!file_ && !was_interrupted()) fail("Cannot open {}: {}.", source_, std::strerror(errno));
  }
}

bool Bytes::was_interrupted() const {
  if (errno != EINTR) return false;
  poll_();
  return true;
}

bool Bytes::read(std::string& text) {
  constexpr uint64_t kBetweenPolls = 4 * kMegabyte;
  const size_t before = text.size();
  text.resize(before + kPiece);
  size_t count = 0;
  while (true) {
    count += std::fread(&text[before + count], 1, kPiece - count, file_.get());
    if (std::ferror(file_.get()) == 0) break;
    std::clearerr(file_.get());
    if (!was_interrupted()) fail("Cannot read {}: {}.", source_, std::strerror(errno));
  }
  text.resize(before + count);
  if ((read_ + count) / kBetweenPolls > read_ / kBetweenPolls) poll_();
  read_ += count;
  return count > 0;
}

// A gzip file may be several members end to end, as bgzip and cat make it.
bool Bytes::unpack(std::string& text) {
  if (gzip_->avail_in == 0) {
    held_.clear();
    if (!read(held_) && !is_inside_member_) return false;
    gzip_->avail_in = held_.size();
  }
  if (!is_inside_member_) {  // tapes and some servers pad the end with zeros
    const size_t start = held_.find_first_not_of('\0', held_.size() - gzip_->avail_in);
    gzip_->avail_in = held_.size() - std::min(start, held_.size());
    if (gzip_->avail_in == 0) return true;
  }
  const size_t before = text.size();
  text.resize(before + kPiece);
  gzip_->next_in = reinterpret_cast<Bytef*>(&held_[held_.size() - gzip_->avail_in]);
  gzip_->next_out = reinterpret_cast<Bytef*>(&text[before]);
  gzip_->avail_out = kPiece;
  const int status = inflate(gzip_.get(), Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END) {
    fail("{} is a gzip file that is damaged or cut short.", source_);
  }
  text.resize(text.size() - gzip_->avail_out);
  unpacked_ += text.size() - before;
  check_expansion(read_, unpacked_, source_);
  is_inside_member_ = status == Z_OK;
  if (!is_inside_member_) inflateReset(gzip_.get());
  return true;
}

}  // namespace restrap
