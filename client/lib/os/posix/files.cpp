#include "client/lib/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace throng::client::os {

File Open(const std::filesystem::path& path, Mode mode) {
  const char* const letters = mode == Mode::kRead     ? "re"
                              : mode == Mode::kWrite  ? "we"
                              : mode == Mode::kCreate ? "wxe"
                                                      : "r+e";
  return File(std::fopen(path.c_str(), letters));
}

File Duplicate(std::FILE* standard) {
  const int copy = fcntl(fileno(standard), F_DUPFD_CLOEXEC, 0);
  return File(copy < 0 ? nullptr : fdopen(copy, standard == stdin ? "r" : "w"));
}

bool IsWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool Sync(std::FILE* file) { return fsync(fileno(file)) == 0; }

std::string DescribeError(int error) { return std::strerror(error); }

std::error_code Rename(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code error;
  std::filesystem::rename(from, to, error);
  return error;
}

bool IsSpecial(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_other(path, ignored);
}

bool IsAllotted(const std::filesystem::path& folder) {
  const auto is_roots = [](const std::filesystem::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && status.st_uid == 0;
  };
  return !is_roots(folder) && is_roots(folder.parent_path());
}

std::string HostOf(const std::filesystem::path& /*path*/) { return ""; }

}  // namespace throng::client::os
