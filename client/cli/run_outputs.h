#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/cli/options.h"
#include "client/cli/state_request.h"
#include "client/lib/files/output_file.h"
#include "client/lib/table/table_writer.h"
#include "client/lib/video/video_writer.h"

namespace throng::cli {

// The files of a run, opened before it starts so that a bad path costs no time. Each meets its own
// fate, so that one which fails takes no other along. One that was not asked for is null, and the
// methods pass over those and over any that are finished with.
class RunOutputs {
 public:
  // Both throw client::InputError. The files of agents and links depend on the model, so the
  // constructor only checks their paths.
  explicit RunOutputs(const OutputOptions& options);
  void OpenStateFiles(const v1::Model& model);

  bool uses_standard_output() const { return claimed_.contains("-"); }
  bool IsOpen(const client::Output* output) const;
  bool AllFailed() const;
  // Whether an output of the last state failed, and no saved file can make it again.
  bool LacksState() const;

  // Nothing more is written to it. KeepPartial still keeps what it has.
  void Fail(const client::Output* output, const std::string& reason);
  // These two note a failure, and do not throw it.
  void Commit(client::Output* output);
  void KeepPartial(client::Output* output);

  // One line of what went wrong, beginning with `cause`, and of what was kept. Empty if all is
  // well.
  std::string DescribeTrouble(const std::string& cause) const;

  // The agents and links after the last step.
  std::vector<client::StateFile*> last_state;
  std::vector<client::StateFile*> trajectories;
  client::TableWriter* stats = nullptr;
  client::OutputFile* image = nullptr;
  client::OutputFile* save = nullptr;
  client::VideoWriter* video = nullptr;

 private:
  struct Entry {
    std::unique_ptr<client::Output> output;
    std::string path;
    bool failed = false;
    bool closed = false;
  };

  // `open` takes the path, and returns a unique_ptr to an output.
  template <typename Opener>
  auto* Open(const std::optional<std::string>& path, Opener open);
  void Claim(const std::string& path);

  std::vector<StateRequest> requests_;
  std::map<const client::Output*, Entry> entries_;
  std::set<std::filesystem::path> claimed_;
  std::vector<std::string> failures_;
  std::vector<std::string> kept_;
};

}  // namespace throng::cli
