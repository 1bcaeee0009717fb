#include "client/lib/calls/model_watcher.h"

#include <fmt/format.h>
#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "client/lib/calls/model_folder.h"
#include "client/lib/files/input_error.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using google::protobuf::util::MessageDifferencer;

// A folder that also holds thousands of pictures is slow to list, so it is listed less often.
constexpr int kRestPerWork = 10;
constexpr std::chrono::milliseconds kLongestRest{500};

}  // namespace

ModelWatcher::ModelWatcher(fs::path folder)
    : folder_(std::move(folder)), source_(ReadModelFolder(folder_)) {}

bool ModelWatcher::Poll() {
  const Clock::time_point start = Clock::now();
  if (start < rest_until_) return false;
  const std::optional<v1::ModelSource> before = std::exchange(unsettled_, std::nullopt);
  try {
    unsettled_ = ReadModelFolder(folder_);
  } catch (const InputError&) {
    // Many editors save by removing a file and renaming another.
    return false;
  }
  rest_until_ =
      start + std::min<Clock::duration>(kRestPerWork * (Clock::now() - start), kLongestRest);
  if (!before || !MessageDifferencer::Equals(*before, *unsettled_) ||
      MessageDifferencer::Equals(*before, source_)) {
    return false;
  }
  source_ = *before;
  return true;
}

std::optional<fs::path> ModelFolderAt(const std::string& location) {
  fs::path folder = FolderOfModel(location);
  std::error_code ignored;
  if (!fs::is_regular_file(folder / kManifestName, ignored)) return std::nullopt;
  return folder;
}

std::string DescribeReload(const v1::ReloadModelResponse& response) {
  if (!response.restart_reason().empty())
    return "reloaded and started again, because " + response.restart_reason();
  return fmt::format("reloaded at step {}, with its state", response.simulation().step());
}

}  // namespace throng::client
