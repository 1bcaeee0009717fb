#include "server/compiler/kernel_cache.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <random>
#include <string>
#include <system_error>

namespace throng::model {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostBuilds = 4;
constexpr std::uintmax_t kLargestKernel = 64 << 20;

std::string Digest(std::string_view text) {
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

// It follows the kernel in its file. A driver may crash on damaged code.
std::uint32_t Checksum(const std::vector<std::uint32_t>& spirv) {
  return XXH32(spirv.data(), 4 * spirv.size(), 0);
}

void RemoveOldBuilds(const fs::path& root) {
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path> builds;
  for (fs::directory_iterator build(root, ignored); build != end(build); build.increment(ignored)) {
    builds.emplace(build->last_write_time(ignored), build->path());
  }
  for (; builds.size() > kMostBuilds; builds.erase(builds.begin())) {
    fs::remove_all(builds.begin()->second, ignored);
  }
}

}  // namespace

KernelCache::KernelCache(const fs::path& root, std::string_view build) {
  if (root.empty()) return;
  folder_ = root / Digest(build);
  std::error_code ignored;
  if (fs::create_directories(folder_, ignored)) RemoveOldBuilds(root);
  // So that a build in daily use is not the oldest.
  fs::last_write_time(folder_, fs::file_time_type::clock::now(), ignored);
}

fs::path KernelCache::UsualRoot() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value == '/' ? fs::path(value) : fs::path();
  };
  if (const fs::path cache = folder_in("XDG_CACHE_HOME"); !cache.empty()) {
    return cache / "throng/kernels";
  }
  const fs::path home = folder_in("HOME");
  return home.empty() ? home : home / ".cache/throng/kernels";
}

std::vector<std::uint32_t> KernelCache::Find(std::string_view key) const {
  if (folder_.empty()) return {};
  const fs::path path = folder_ / Digest(key);
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  if (error || bytes < 4 || bytes > kLargestKernel) return {};
  std::vector<std::uint32_t> spirv(bytes / 4);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(spirv.data()), 4 * std::ssize(spirv));
  const std::uint32_t checksum = spirv.back();
  spirv.pop_back();
  if (checksum != Checksum(spirv)) return {};
  return spirv;
}

void KernelCache::Keep(std::string_view key, std::vector<std::uint32_t> spirv) const {
  if (folder_.empty() || spirv.empty()) return;
  spirv.push_back(Checksum(spirv));
  const fs::path draft = folder_ / fmt::format("{:08x}.part", std::random_device()());
  std::ofstream(draft, std::ios::binary)
      .write(reinterpret_cast<const char*>(spirv.data()), 4 * std::ssize(spirv));
  std::error_code ignored;
  fs::rename(draft, folder_ / Digest(key), ignored);
}

}  // namespace throng::model
