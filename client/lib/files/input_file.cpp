#include "client/lib/files/input_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "client/lib/files/input_error.h"

namespace throng::client {

bool IsLasting(const std::string& path) {
  std::error_code ignored;
  return path != "-" && path != "/dev/stdin" && !os::IsSpecial(path) &&
         std::filesystem::is_regular_file(path, ignored);
}

void RefuseSpecialFile(const std::filesystem::path& path) {
  if (!os::IsSpecial(path)) return;
  throw InputError(fmt::format("cannot read {}: Not a regular file", path.string()));
}

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      file_(path_ == "-" ? os::Duplicate(stdin) : os::Open(path_, os::Mode::kRead)) {
  if (!file_) Refuse(errno);
  std::error_code ignored;
  if (path_ != "-" && std::filesystem::is_directory(path_, ignored)) Refuse(EISDIR);
}

std::string InputFile::Read(std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::fread(bytes.data(), 1, count, file_.get()));
  if (std::ferror(file_.get()) != 0) Refuse(errno);
  return bytes;
}

std::string InputFile::ReadAll(std::size_t limit) {
  std::string bytes = Read(limit + 1);
  if (bytes.size() > limit) {
    throw InputError(fmt::format("{} is longer than the limit of {} bytes", path_, limit));
  }
  bytes.shrink_to_fit();
  return bytes;
}

void InputFile::Refuse(int error) const {
  throw InputError(fmt::format("cannot read {}: {}", path_, os::DescribeError(error)));
}

}  // namespace throng::client
