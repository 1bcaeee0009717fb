#include "client/lib/os/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <string>

namespace throng::client::os {

File Open(const std::filesystem::path& path, const char* mode) {
  return File(std::fopen(path.c_str(), (std::string(mode) + 'e').c_str()));
}

File Duplicate(std::FILE* standard, const char* mode) {
  const int copy = fcntl(fileno(standard), F_DUPFD_CLOEXEC, 0);
  return File(copy < 0 ? nullptr : fdopen(copy, mode));
}

bool IsWritable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

bool IsAllotted(const std::filesystem::path& folder) {
  const auto is_roots = [](const std::filesystem::path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 && status.st_uid == 0;
  };
  return !is_roots(folder) && is_roots(folder.parent_path());
}

bool Sync(std::FILE* file) { return fsync(fileno(file)) == 0; }

}  // namespace throng::client::os
