#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

namespace throng::model {

// SPIR-V on disk, so that a server need not translate the built-in models each time it starts.
// Drivers cache their machine code themselves. Any thread or process may use it. It never fails:
// what is missing, damaged or cannot be written is translated afresh.
class KernelCache {
 public:
  // `build` stands for all that a kernel depends on besides its key. It keeps a few builds, and
  // with an empty `root` nothing.
  KernelCache(const std::filesystem::path& root, std::string_view build);

  // In $XDG_CACHE_HOME or ~/.cache, if either is set.
  static std::filesystem::path UsualRoot();

  // Empty if it is not there.
  std::vector<std::uint32_t> Find(std::string_view key) const;
  void Keep(std::string_view key, std::vector<std::uint32_t> spirv) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace throng::model
