#include "server/recovery/data_directory.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "server/base/error.h"

namespace throng::engine {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNewest = ".throng";
constexpr const char* kOlder = ".throng.old";
// One save is under way at a time, so a draft that a crash left behind is simply reused.
constexpr const char* kDraft = "saving.part";
constexpr const char* kSuspect = "hung";

[[noreturn]] void Refuse(std::string_view action, const fs::path& path) {
  throw Error(Error::Code::kPrecondition, "cannot {} {}: {}", action, path.string(),
              std::generic_category().message(errno));
}

void WriteDurably(const fs::path& path, std::string_view bytes) {
  const auto close = [](std::FILE* file) { std::fclose(file); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
      std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) {
    const int cause = errno;
    unlink(path.c_str());
    errno = cause;
    Refuse("write", path);
  }
}

}  // namespace

DataDirectory::DataDirectory(fs::path path) : path_(std::move(path)) {
  std::error_code reported_below;
  fs::create_directories(path_, reported_below);
  if (reported_below) errno = reported_below.value();
  if (reported_below || access(path_.c_str(), W_OK) != 0) Refuse("use the data directory", path_);
  descriptor_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor_ < 0) Refuse("open the data directory", path_);
  // A file system that has no locks is no reason to refuse.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(descriptor_);
    throw Error(Error::Code::kPrecondition, "another server is using the data directory {}",
                path_.string());
  }
  unlink((path_ / kDraft).c_str());
}

DataDirectory::~DataDirectory() { close(descriptor_); }

std::set<std::string> DataDirectory::Names() const {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    const std::string file = entry.path().filename();
    for (const std::string_view suffix : {kNewest, kOlder}) {
      if (file.size() > suffix.size() && file.ends_with(suffix)) {
        names.insert(file.substr(0, file.size() - suffix.size()));
      }
    }
  }
  return names;
}

std::vector<fs::path> DataDirectory::FilesOf(const std::string& name) const {
  std::vector<fs::path> files = {path_ / (name + kNewest), path_ / (name + kOlder)};
  std::erase_if(files, [](const fs::path& file) { return !fs::is_regular_file(file); });
  return files;
}

std::string DataDirectory::Read(const fs::path& file) {
  std::string bytes(fs::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    Refuse("read", file);
  return bytes;
}

void DataDirectory::Write(const std::string& name, std::string_view bytes) const {
  const fs::path newest = path_ / (name + kNewest);
  WriteDurably(path_ / kDraft, bytes);
  if (fs::exists(newest)) fs::rename(newest, path_ / (name + kOlder));
  fs::rename(path_ / kDraft, newest);
  fsync(descriptor_);
}

// The older one goes first, or a crash in between would bring back a stale state.
void DataDirectory::Remove(const std::string& name) const {
  for (const char* suffix : {kOlder, kNewest}) fs::remove(path_ / (name + suffix));
  fsync(descriptor_);
}

void DataDirectory::NoteSuspect(const std::string& name) const {
  if (name.empty()) {
    fs::remove(path_ / kSuspect);
  } else {
    WriteDurably(path_ / kSuspect, name);
  }
  fsync(descriptor_);
}

std::string DataDirectory::Suspect() const {
  return fs::is_regular_file(path_ / kSuspect) ? Read(path_ / kSuspect) : "";
}

fs::path DataDirectory::SetAside(const fs::path& file, std::string_view why) {
  fs::path target;
  for (int copy = 1; target.empty() || fs::exists(target); ++copy) {
    target = fmt::format("{}.{}-{}", file.string(), why, copy);
  }
  fs::rename(file, target);
  return target;
}

}  // namespace throng::engine
