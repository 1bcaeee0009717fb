#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace throng::engine {

// The folder where a server keeps NAME.throng for each simulation, and the checkpoint before it as
// NAME.throng.old. Whenever the process dies, the newest whole checkpoint is one of the two. Every
// method throws std::exception if the file system refuses.
class DataDirectory {
 public:
  // Makes the folder if need be, and locks it against other servers.
  explicit DataDirectory(std::filesystem::path path);
  ~DataDirectory();
  DataDirectory(const DataDirectory&) = delete;
  DataDirectory& operator=(const DataDirectory&) = delete;

  std::string absolute_path() const { return std::filesystem::absolute(path_); }
  std::set<std::string> Names() const;
  // Those that exist, the newest first.
  std::vector<std::filesystem::path> FilesOf(const std::string& name) const;
  static std::string Read(const std::filesystem::path& file);

  void Write(const std::string& name, std::string_view bytes) const;
  void Remove(const std::string& name) const;
  // The simulation that the device is stuck on, or none. The note outlives the process.
  void NoteSuspect(const std::string& name) const;
  std::string Suspect() const;
  // Renames a file so that it is neither loaded nor overwritten. Returns its new path.
  static std::filesystem::path SetAside(const std::filesystem::path& file, std::string_view why);

 private:
  std::filesystem::path path_;
  // The open folder, which holds the lock.
  int descriptor_ = -1;
};

}  // namespace throng::engine
