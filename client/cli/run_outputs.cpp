#include "client/cli/run_outputs.h"

#include <fmt/core.h>

#include <system_error>

#include "client/cli/text.h"
#include "client/lib/input_error.h"
#include "client/lib/saving.h"

namespace throng::cli {

using client::InputError;

RunOutputs::RunOutputs(const OutputOptions& options) {
  if (options.every && !options.stats_out && !options.trajectory_out && !options.video) {
    throw InputError("--every requires --stats-out, --trajectory-out or --video");
  }
  if (options.view.IsGiven() && !options.image && !options.video) {
    throw InputError(
        "--size, --zoom, --centre, --yaw, --pitch and --follow require --image or --video");
  }
  if (options.image) client::PictureFormatOf(*options.image);
  agents = Open(options.agents_out);
  trajectory = Open(options.trajectory_out);
  stats = Open(options.stats_out);
  image = Open(options.image);
  save = Open(options.save);
  if (options.video) {
    Claim(*options.video);
    video = client::OpenVideo(*options.video, options.frames_per_second, Warn);
  }
}

void RunOutputs::Commit() {
  for (client::OutputFile& file : files_) file.Seal();
  if (video) video->Commit();
  for (client::OutputFile& file : files_) file.Commit();
}

client::OutputFile* RunOutputs::Open(const std::optional<std::string>& path) {
  if (!path) return nullptr;
  Claim(*path);
  return &files_.emplace_back(*path);
}

void RunOutputs::Claim(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path identity =
      client::IsStandardOutput(path) ? "-" : fs::weakly_canonical(fs::absolute(path, error), error);
  if (!error && identity != "/dev/null" && !claimed_.insert(identity).second) {
    throw InputError(fmt::format("two outputs would both be written to {}", path));
  }
}

}  // namespace throng::cli
