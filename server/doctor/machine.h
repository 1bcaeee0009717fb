#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace throng::doctor {

// The files, libraries and environment that the doctor examines. Paths in and out are as the
// machine sees them, wherever its root is. What cannot be read counts as absent.
class Machine {
 public:
  using Variables = std::map<std::string, std::string>;

  Machine(std::filesystem::path root, Variables variables);
  static Machine This();

  std::optional<std::string> Variable(const std::string& name) const;
  bool InContainer() const;

  // Where this process finds the path.
  std::filesystem::path At(const std::filesystem::path& path) const;
  bool Has(const std::filesystem::path& path) const;
  std::string Read(const std::filesystem::path& path) const;
  // The name of what a symbolic link points to.
  std::string LinkTarget(const std::filesystem::path& path) const;
  // The entries whose names match a shell pattern, in order.
  std::vector<std::filesystem::path> List(const std::filesystem::path& folder,
                                          const char* pattern = "*") const;

  struct Library {
    // The dynamic linker's complaint, or empty if it loads.
    std::string error;
    // The file behind any links, whose name often holds its version.
    std::filesystem::path file;
  };
  // Loads a library by its path or its bare name, as the Vulkan loader would.
  Library Load(const std::string& name) const;

 private:
  std::filesystem::path root_;
  Variables variables_;
};

}  // namespace throng::doctor
