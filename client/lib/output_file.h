#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace throng::client {

inline bool IsStandardOutput(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

// A file that appears whole or not at all: until Commit, any earlier file at its path stays as it
// was. Pipes, devices and standard output cannot be replaced, so they are written directly.
class OutputFile {
 public:
  // Throws InputError if the path cannot be written, so open it before any long work.
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Both throw std::runtime_error, as when the disk is full.
  void Write(std::string_view bytes);
  void Commit();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::FILE* OpenDraft();
  std::string DescribeFailure() const;

  std::string path_;
  // What Commit renames, and to what. Empty when writing directly.
  std::filesystem::path draft_;
  std::filesystem::path target_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace throng::client
