#include "client/lib/files/output_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;

// About as much as a full disk takes from the end of a partial file.
constexpr std::uint64_t kFlushBytes = 4096;

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  std::error_code ignored;
  // On Windows, to ask for a pipe's status is to connect to it.
  const fs::file_status status =
      os::IsSpecial(path_) ? fs::file_status(fs::file_type::unknown) : fs::status(path_, ignored);
  if (IsStandardOutput(path_)) {
    file_ = os::Duplicate(stdout);
  } else if (status.type() == fs::file_type::not_found) {
    target_ = path_;
    file_ = OpenDraft();
  } else if (!fs::is_regular_file(status)) {
    file_ = os::Open(path_, os::Mode::kWrite);
  } else if (os::IsWritable(path_)) {
    // A symbolic link stays, and the file behind it keeps its permissions.
    target_ = fs::canonical(path_);
    file_ = OpenDraft();
    if (file_) fs::permissions(draft_, status.permissions(), ignored);
  }
  if (!file_) throw InputError(DescribeFailure());
}

OutputFile::~OutputFile() {
  file_.reset();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

std::string OutputFile::Folder() const {
  return AbsolutePath(target_.empty() ? "" : fs::path(path_).parent_path());
}

void OutputFile::RequireDraft() const {
  if (!draft_.empty()) return;
  throw InputError(fmt::format("cannot write {}: this format needs a regular file", path_));
}

void OutputFile::Write(std::string_view bytes) {
  bytes_ += bytes.size();
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) Fail();
}

void OutputFile::MarkWhole() {
  whole_bytes_ = bytes_;
  if (whole_bytes_ - flushed_whole_bytes_ >= kFlushBytes) Flush();
}

void OutputFile::MarkWholeBefore(std::string_view trailer) {
  if (!draft_.empty()) {
    // It holds its place until the next Write goes over it.
    if (std::fwrite(trailer.data(), 1, trailer.size(), file_.get()) != trailer.size()) Fail();
    Flush();
    if (std::fseek(file_.get(), -static_cast<long>(trailer.size()), SEEK_CUR) != 0) Fail();
  }
  whole_bytes_ = flushed_whole_bytes_ = bytes_;
}

std::uint64_t OutputFile::CutBack() {
  if (draft_.empty()) {
    if (bytes_ == whole_bytes_) return bytes_;
    throw std::runtime_error(fmt::format("{} was cut off, and cannot be written again", path_));
  }
  if (file_ && std::fflush(file_.get()) != 0) whole_bytes_ = flushed_whole_bytes_;
  file_.reset();
  bytes_ = flushed_whole_bytes_ = whole_bytes_;
  fs::resize_file(draft_, bytes_);
  file_ = os::Open(draft_, os::Mode::kUpdate);
  if (!file_ || std::fseek(file_.get(), 0, SEEK_END) != 0) Fail();
  return bytes_;
}

void OutputFile::Rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) Fail();
}

void OutputFile::Flush() {
  if (std::fflush(file_.get()) != 0) Fail();
  flushed_whole_bytes_ = whole_bytes_;
}

// Puts everything on the disk, and closes the file.
void OutputFile::Seal() {
  if (!file_) return;
  Flush();
  if (!draft_.empty() && !os::Sync(file_.get())) Fail();
  file_.reset();
}

void OutputFile::Commit() {
  Seal();
  if (draft_.empty()) return;
  const std::error_code error = os::Rename(draft_, target_);
  if (error) throw std::runtime_error(fmt::format("cannot write {}: {}", path_, error.message()));
  draft_.clear();
}

std::string OutputFile::KeepPartial() {
  return draft_.empty() || CutBack() == 0 ? "" : CommitPartial();
}

std::string OutputFile::CommitPartial() {
  Seal();
  std::error_code ignored;
  const fs::path partial = PartialPath(fs::is_symlink(path_, ignored) ? target_ : fs::path(path_));
  const fs::path draft = std::exchange(draft_, {});
  const std::error_code error = os::Rename(draft, partial);
  // An odd name is better than no file.
  return (error ? draft : partial).string();
}

// The draft lies beside the target because a rename is atomic only within one file system.
os::File OutputFile::OpenDraft() {
  draft_ = target_.parent_path() / fmt::format(".throng-{:08x}.part", std::random_device()());
  return os::Open(draft_, os::Mode::kCreate);
}

std::string OutputFile::DescribeFailure() const {
  return fmt::format("cannot write {}: {}", path_, os::DescribeError(errno));
}

// What was in the buffer may be lost.
void OutputFile::Fail() {
  whole_bytes_ = flushed_whole_bytes_;
  throw std::runtime_error(DescribeFailure());
}

}  // namespace throng::client
