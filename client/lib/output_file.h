#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "client/lib/os/files.h"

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

  const std::string& path() const { return path_; }
  // The absolute path of the folder that it will lie in.
  std::string Folder() const;
  // Where the bytes wait for Commit, for another program to write them. Empty if they do not wait.
  const std::filesystem::path& draft() const { return draft_; }
  // Throws InputError if there is no draft. For formats that are not written from front to back.
  void RequireDraft() const;

  // These throw std::runtime_error, as when the disk is full.
  void Write(std::string_view bytes);
  // Makes the next Write replace the first bytes. Needs a draft.
  void Rewind();
  // Puts everything on the disk and closes the file, after which only Commit may follow. Sealing
  // several files first lets them all appear, or none.
  void Seal();
  void Commit();

 private:
  os::File OpenDraft();
  std::string DescribeFailure() const;

  std::string path_;
  // What Commit renames, and to what. Empty when writing directly.
  std::filesystem::path draft_;
  std::filesystem::path target_;
  os::File file_;
};

}  // namespace throng::client
