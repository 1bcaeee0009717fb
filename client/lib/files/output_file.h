#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "client/lib/files/output.h"
#include "client/lib/os/files.h"

namespace throng::client {

inline bool IsStandardOutput(std::string_view path) { return path == "-" || path == "/dev/stdout"; }

// A file that appears whole or not at all: until Commit, any earlier file at its path stays as it
// was. Pipes, devices and standard output cannot be replaced, so they are written directly.
class OutputFile : public Output {
 public:
  // Throws InputError if the path cannot be written, so open it before any long work.
  explicit OutputFile(std::string path);
  ~OutputFile() override;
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
  // Notes that the file would be valid if it ended here.
  void MarkWhole();
  // The same, if a trailer followed. There will be room for that after CutBack, even on a full
  // disk.
  void MarkWholeBefore(std::string_view trailer);
  // Drops all after the latest such place that could be written, and returns the length that is
  // left. Without a draft, there must be nothing to drop.
  std::uint64_t CutBack();
  // Makes the next Write replace the first bytes. Needs a draft.
  void Rewind();
  // Lets other readers of the draft see all that was written.
  void Flush();

  void Commit() override;
  // Cuts back first.
  std::string KeepPartial() override;
  // Keeps the draft as it is.
  std::string CommitPartial();

 private:
  os::File OpenDraft();
  void Seal();
  std::string DescribeFailure() const;
  [[noreturn]] void Fail();

  std::string path_;
  // What Commit renames, and to what. Empty when writing directly.
  std::filesystem::path draft_;
  std::filesystem::path target_;
  os::File file_;

  std::uint64_t bytes_ = 0;
  // The length at the latest MarkWhole, and at the latest that is sure to have left the buffer.
  std::uint64_t whole_bytes_ = 0;
  std::uint64_t flushed_whole_bytes_ = 0;
};

}  // namespace throng::client
