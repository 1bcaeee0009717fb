#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "client/cli/options.h"
#include "client/lib/output_file.h"
#include "client/lib/video/video_writer.h"

namespace throng::cli {

// The files of a run, opened before it starts so that a bad path costs no time. A file that was not
// asked for is null.
class RunOutputs {
 public:
  // Throws client::InputError.
  explicit RunOutputs(const OutputOptions& options);

  bool uses_standard_output() const { return claimed_.contains("-"); }

  // Replaces the earlier files, but only once every new one is whole.
  void Commit();

  client::OutputFile* agents = nullptr;
  client::OutputFile* trajectory = nullptr;
  client::OutputFile* stats = nullptr;
  client::OutputFile* image = nullptr;
  client::OutputFile* save = nullptr;
  std::unique_ptr<client::VideoWriter> video;

 private:
  client::OutputFile* Open(const std::optional<std::string>& path);
  void Claim(const std::string& path);

  std::list<client::OutputFile> files_;
  std::set<std::filesystem::path> claimed_;
};

}  // namespace throng::cli
