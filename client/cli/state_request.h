#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/lib/calls/state_file.h"
#include "throng/v1/model.pb.h"

namespace throng::cli {

// A path at which the user wants agents or links. A file holds one part of a model: a kind, or a
// set of links. If there are several and none is chosen, NAME.EXT stands for NAME.PART.EXT of each.
// Everything here throws client::InputError.
class StateRequest {
 public:
  enum class Content { kAgents, kTrajectory, kLinks };

  struct File {
    std::string part;
    std::string path;
    std::unique_ptr<client::StateFile> output;
  };

  // Refuses a path that cannot be written, so make it before any long work.
  StateRequest(Content content, std::string path, std::optional<std::string> part);

  Content content() const { return content_; }
  const std::string& path() const { return path_; }

  std::vector<File> Open(const v1::Model& model) const;

 private:
  std::vector<std::string> ChooseParts(const v1::Model& model) const;
  std::unique_ptr<client::StateFile> OpenPart(const v1::Model& model, const std::string& part,
                                              const std::string& path) const;

  Content content_;
  std::string path_;
  std::optional<std::string> part_;
};

}  // namespace throng::cli
