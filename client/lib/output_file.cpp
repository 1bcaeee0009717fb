#include "client/lib/output_file.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "client/lib/input_error.h"

namespace throng::client {

namespace fs = std::filesystem;

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty()) throw InputError("the name of an output file is empty");
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (IsStandardOutput(path_)) {
    file_.reset(fdopen(dup(STDOUT_FILENO), "wb"));
  } else if (status.type() == fs::file_type::not_found) {
    target_ = path_;
    file_.reset(OpenDraft());
  } else if (!fs::is_regular_file(status)) {
    file_.reset(std::fopen(path_.c_str(), "wb"));
  } else if (access(path_.c_str(), W_OK) == 0) {
    // A symbolic link stays, and the file behind it keeps its permissions.
    target_ = fs::canonical(path_);
    file_.reset(OpenDraft());
    if (file_) fs::permissions(draft_, status.permissions(), ignored);
  }
  if (!file_) throw InputError(DescribeFailure());
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) std::remove(draft_.c_str());
}

void OutputFile::Write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    throw std::runtime_error(DescribeFailure());
  }
}

void OutputFile::Commit() {
  if (std::fflush(file_.get()) != 0) throw std::runtime_error(DescribeFailure());
  if (draft_.empty()) return;
  if (fsync(fileno(file_.get())) != 0 || std::rename(draft_.c_str(), target_.c_str()) != 0) {
    throw std::runtime_error(DescribeFailure());
  }
  draft_.clear();
}

// The draft lies beside the target because a rename is atomic only within one file system.
std::FILE* OutputFile::OpenDraft() {
  draft_ = target_.parent_path() / fmt::format(".throng-{:08x}.part", std::random_device()());
  return std::fopen(draft_.c_str(), "wbx");
}

std::string OutputFile::DescribeFailure() const {
  return fmt::format("cannot write {}: {}", path_, std::strerror(errno));
}

}  // namespace throng::client
