#pragma once

#include <zlib.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "client/lib/files/output_file.h"

namespace throng::client {

// An OutputFile that is compressed. It is one gzip member, because some programs read only the
// first of several, and say nothing.
class GzipFile : public Output {
 public:
  explicit GzipFile(const std::string& path);
  ~GzipFile() override;
  GzipFile(const GzipFile&) = delete;
  GzipFile& operator=(const GzipFile&) = delete;

  void Write(std::string_view bytes);
  void MarkWhole() { whole_bytes_ = waiting_.size(); }

  void Commit() override;
  std::string KeepPartial() override;

 private:
  void CompressWholePart();

  OutputFile file_;
  z_stream stream_{};
  // What is not yet compressed, and how much of that came before the latest MarkWhole.
  std::string waiting_;
  std::size_t whole_bytes_ = 0;
  // What makes a gzip file of all up to the mark of `file_`.
  std::string trailer_;
};

}  // namespace throng::client
