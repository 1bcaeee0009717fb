#include "client/cli/state_request.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "client/cli/text_output.h"
#include "client/lib/calls/graphml_file.h"
#include "client/lib/calls/model_parts.h"
#include "client/lib/calls/state_tables.h"
#include "client/lib/files/format_check.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/files.h"
#include "client/lib/table/open_table.h"

namespace throng::cli {
namespace {

using client::InputError;

bool IsStream(const std::string& path) {
  return client::IsStandardOutput(path) || client::os::IsSpecial(path);
}

}  // namespace

StateRequest::StateRequest(Content content, std::string path, std::optional<std::string> part)
    : content_(content), path_(std::move(path)), part_(std::move(part)) {
  if (content == Content::kLinks) {
    client::RefuseOtherFormats(path_, "links",
                               {".csv", ".tsv", ".csv.gz", ".tsv.gz", ".npz", ".graphml"});
  } else {
    client::CheckTableFormat(path_);
  }
  // The reader of a pipe would take this trial for the whole file.
  if (!IsStream(path_)) const client::OutputFile trial(path_);
}

std::vector<StateRequest::File> StateRequest::Open(const v1::Model& model) const {
  const std::vector<std::string> parts = ChooseParts(model);
  std::vector<File> files;
  std::vector<std::string> paths;
  for (const std::string& part : parts) {
    paths.push_back(parts.size() == 1 ? path_ : client::InfixedPath(path_, part).string());
    files.push_back({part, paths.back(), OpenPart(model, part, paths.back())});
  }
  if (parts.size() > 1) Notify(fmt::format("{} is divided into {}", path_, fmt::join(paths, ", ")));
  return files;
}

std::vector<std::string> StateRequest::ChooseParts(const v1::Model& model) const {
  const bool links = content_ == Content::kLinks;
  std::vector<std::string> parts = links ? client::LinkSetNames(model) : client::KindNames(model);
  if (parts.empty()) throw InputError(fmt::format("the model {} has no links", model.name()));
  const char* const option = links ? "--link-set" : "--kind";
  const std::string valid = fmt::format("{} has {}", model.name(), fmt::join(parts, ", "));
  if (part_) {
    if (std::ranges::count(parts, *part_) > 0) return {*part_};
    throw InputError(fmt::format("{}: '{}' is unknown; {}", option, *part_, valid));
  }
  if (parts.size() > 1 && IsStream(path_)) {
    throw InputError(
        fmt::format("{}, and '{}' can take only one; choose it with {}", valid, path_, option));
  }
  return parts;
}

std::unique_ptr<client::StateFile> StateRequest::OpenPart(const v1::Model& model,
                                                          const std::string& part,
                                                          const std::string& path) const {
  if (content_ == Content::kAgents) return client::OpenAgentsTable(path, part);
  if (content_ == Content::kTrajectory) return client::OpenTrajectoryTable(path, part);
  return client::ExtensionOf(path) == ".graphml" ? client::OpenGraphMl(path, model, part)
                                                 : client::OpenEdgeList(path, part);
}

}  // namespace throng::cli
