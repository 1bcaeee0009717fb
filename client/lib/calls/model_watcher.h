#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "throng/v1/scene.pb.h"
#include "throng/v1/service.pb.h"

// Working on a model while it runs.
namespace throng::client {

// Notices when a model's files are saved. It compares their bytes, which works with every editor
// and file system.
class ModelWatcher {
 public:
  // How often to call Poll.
  static constexpr std::chrono::milliseconds kInterval{40};

  // Later changes count from the files as they are now. Throws InputError.
  explicit ModelWatcher(std::filesystem::path folder);

  // Whether the files have changed, and then stayed the same between two calls.
  bool Poll();

  // As of the latest change.
  const v1::ModelSource& source() const { return source_; }

 private:
  std::filesystem::path folder_;
  v1::ModelSource source_;
  std::optional<v1::ModelSource> unsettled_;
  std::chrono::steady_clock::time_point rest_until_;
};

// The model's folder that a location names, by itself or by its model.toml.
std::optional<std::filesystem::path> ModelFolderAt(const std::string& location);

// Such as "reloaded at step 120, with its state".
std::string DescribeReload(const v1::ReloadModelResponse& response);

}  // namespace throng::client
