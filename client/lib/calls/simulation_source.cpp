#include "client/lib/calls/simulation_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <set>
#include <system_error>

#include "client/lib/calls/model_folder.h"
#include "client/lib/calls/model_parts.h"
#include "client/lib/calls/upload.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/versions.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;
using google::protobuf::Value;

// By input.
using InputFiles = std::map<std::string, InputFile>;

enum class Kind { kModelName, kModelFolder, kScene, kSaved };

std::optional<v1::Model> FindOffered(const Remote& remote, const std::string& name) {
  const v1::ListModelsResponse listing = remote.Call(&Stub::ListModels, {});
  const auto found = std::ranges::find(listing.models(), name, &v1::Model::name);
  return found == listing.models().end() ? std::nullopt : std::optional(*found);
}

Kind Classify(const Remote& remote, const std::string& location) {
  if (NamesModel(remote, location)) return Kind::kModelName;
  std::error_code ignored;
  if (fs::is_directory(location, ignored) || fs::path(location).filename() == kManifestName) {
    return Kind::kModelFolder;
  }
  const std::string extension = ExtensionOf(location);
  return extension == ".toml" || extension == ".png" ? Kind::kScene : Kind::kSaved;
}

// Runs `action`, and puts the scene's file and line for `key` in front of its refusal.
template <typename Action>
void AtOrigin(const v1::Scene& scene, const std::string& key, Action action) {
  try {
    action();
  } catch (const InputError& error) {
    if (!scene.origins().contains(key)) throw;
    throw InputError(fmt::format("{}: {}", scene.origins().at(key), error.what()));
  }
}

fs::path Resolve(const fs::path& scene_file, const std::string& path) {
  // A scene cannot ask for standard input.
  fs::path file = PathFromScene(scene_file.parent_path(), path == "-" ? "./-" : path);
  RefuseSpecialFile(file);
  return file;
}

void UseModelFolder(const fs::path& path, v1::Scene& scene) {
  *scene.mutable_source() = ReadModelFolder(FolderOfModel(path));
  scene.set_model(scene.source().name());
}

v1::Scene LoadScene(const Remote& remote, Kind kind, const std::string& location) {
  v1::Scene scene;
  if (kind == Kind::kModelName) {
    scene.set_model(ValidUtf8(location));
  } else if (kind == Kind::kModelFolder) {
    UseModelFolder(location, scene);
  } else {
    InputFile file(location);
    scene = ParseScene(remote, file);
    if (scene.model().find_first_of("/\\") != std::string::npos) {
      AtOrigin(scene, "model", [&] { UseModelFolder(Resolve(location, scene.model()), scene); });
    }
  }
  return scene;
}

// Erases the key, and those below it such as "speed.0" below "speed".
template <typename Map>
void EraseFamily(Map& map, const std::string& key) {
  for (auto entry = map.begin(); entry != map.end();) {
    const bool covered = entry->first == key || entry->first.starts_with(key + '.');
    entry = covered ? map.erase(entry) : std::next(entry);
  }
}

v1::Model DescribeModel(const Remote& remote, const v1::Scene& scene) {
  // An unknown name is left to CreateSimulation, which gives the scene's line.
  if (!scene.has_source()) return FindOffered(remote, scene.model()).value_or(v1::Model());
  v1::CheckModelRequest request;
  *request.mutable_source() = scene.source();
  request.set_describe_only(true);
  return remote.Call(&Stub::CheckModel, request).model();
}

void LayOverReading(const Source& source, const v1::Model& model, v1::Scene& scene) {
  std::set<std::string> tables;
  for (const auto& [input, path] : source.inputs) {
    if (!NamesPicture(path)) tables.insert(input);
  }
  for (const auto& [input, value] : scene.inputs()) {
    if (!NamesPicture(value.string_value())) tables.insert(input);
  }
  source.reading.LayOver(tables, model, *scene.mutable_reading());
}

Assignments AssignmentsWithShutter(const Source& source, const v1::Model& model) {
  Assignments assignments = source.assignments;
  const auto found = std::ranges::find(model.parameters(), "shutter", &v1::Parameter::name);
  if (!source.shutter || found == model.parameters().end() || !IsDarkrooms(*found)) {
    return assignments;
  }
  if (std::ranges::count(assignments, found->name(), &Assignments::value_type::first) != 0) {
    throw InputError("--shutter and --set shutter mean the same; give only one");
  }
  assignments.emplace_back(found->name(), std::to_string(*source.shutter));
  return assignments;
}

// An error in a value of the user's must not be blamed on a line of the scene.
void LayOver(const Source& source, v1::Scene& scene) {
  auto& origins = *scene.mutable_origins();
  if (source.preset) {
    scene.set_preset(*source.preset);
    origins.erase("preset");
  }
  if (source.seed) scene.set_seed(*source.seed);
  if (source.start_step) {
    scene.set_start_step(*source.start_step);
    origins.erase("start_step");
  }
  Assign(source.assignments, *scene.mutable_params());
  for (const auto& [key, text] : source.assignments) EraseFamily(origins, "params." + key);
  for (const auto& [input, path] : source.inputs) {
    // The scene's way of reading was for its own file.
    if (scene.mutable_inputs()->erase(input) > 0) scene.mutable_reading()->erase(input);
    origins.erase("inputs." + input);
  }
}

// A parameter that scales others does so from the scene's own value to the override.
void RestoreScales(const v1::Scene& own, const v1::Model& model, v1::Scene& scene) {
  for (const v1::Parameter& parameter : model.parameters()) {
    if (parameter.scales().empty()) continue;
    scene.mutable_params()->erase(parameter.name());
    const auto value = own.params().find(parameter.name());
    if (value != own.params().end()) scene.mutable_params()->insert(*value);
  }
}

InputFiles OpenInputs(const Source& source, const v1::Scene& scene) {
  InputFiles files;
  for (const auto& [input, path] : source.inputs) files.emplace(input, path);
  for (const auto& entry : scene.inputs()) {
    if (!entry.second.has_string_value()) continue;
    AtOrigin(scene, "inputs." + entry.first, [&] {
      files.emplace(entry.first, Resolve(source.location, entry.second.string_value()).string());
    });
  }
  return files;
}

// Grids of numbers come first, for they may size the world. Agents come next, because
// links refer to them, and tables may take their size from them.
std::vector<std::string> SendingOrder(const InputFiles& files, const v1::Model& model) {
  std::vector<std::string> inputs;
  for (const auto& [input, file] : files) inputs.push_back(input);
  std::ranges::stable_partition(inputs, [&](const std::string& it) { return IsKind(model, it); });
  std::ranges::stable_partition(inputs, [&](const std::string& it) {
    return TakesNumbers(model, it) && std::ranges::count(model.grids(), it, &v1::Grid::name) > 0;
  });
  return inputs;
}

void AnnounceAgents(const InputFiles& files, const v1::Model& model,
                    v1::CreateSimulationRequest& request) {
  for (const auto& [input, file] : files) {
    if (!IsKind(model, input)) continue;
    request.set_agents_follow(true);
    Value& named = (*request.mutable_scene()->mutable_inputs())[input];
    if (!named.has_string_value()) named.set_string_value(ValidUtf8(file.path()));
  }
}

void RefuseWhatOnlyStartsAScene(const Source& source) {
  const char* option = source.preset       ? "--preset"
                       : source.seed       ? "--seed"
                       : source.start_step ? "--start-step"
                                           : nullptr;
  if (option == nullptr) return;
  throw InputError(
      fmt::format("{} cannot apply to {}, which has already started", option, source.location));
}

v1::Simulation AssignAfterLoading(const Remote& remote, const Source& source,
                                  const v1::Model& model, const v1::Simulation& loaded) {
  const Assignments assignments = AssignmentsWithShutter(source, model);
  if (assignments.empty()) return loaded;
  auto request = Named<v1::SetParametersRequest>(loaded.name());
  Assign(assignments, *request.mutable_change()->mutable_params());
  v1::Simulation changed = remote.Call(&Stub::SetParameters, request).simulation();
  for (const std::string& key : changed.awaiting_reset()) {
    if (std::ranges::count(loaded.awaiting_reset(), key) != 0) continue;
    throw InputError(
        fmt::format("--set {} cannot apply to {}: it needs a reset, which would "
                    "discard the saved state",
                    key, source.location));
  }
  return changed;
}

// For a file of agents or links, whose input has the name of the parameter that counts them.
void WarnOfOverriddenCount(const Source& source, const v1::Simulation& read,
                           const std::string& input, const InputFile& file, const Warn& warn) {
  for (const auto& [key, text] : source.assignments) {
    if (key != input) continue;
    const double count = read.params().at(key).number_value();
    if (std::strtod(text.c_str(), nullptr) == count) continue;
    warn(fmt::format("{0} has {1} {2}, which overrides --set {2}={3}", file.path(), count, key,
                     text));
  }
}

// The user must not be told that a simulation is kept, by a server that deletes it.
Lease Granted(const Remote& remote, Lease lease) {
  lease.keeps = lease.keeps && remote.connection().ServerHas(kKeepingAfterLease, remote.stop());
  return lease;
}

bool HasSeveralTables(const InputFiles& files) {
  const auto is_table = [](const auto& entry) { return !NamesPicture(entry.second.path()); };
  return std::ranges::count_if(files, is_table) > 1;
}

}  // namespace

void Assign(const Assignments& assignments,
            google::protobuf::Map<std::string, google::protobuf::Value>& params) {
  for (const auto& [key, text] : assignments) EraseFamily(params, key);
  for (const auto& [key, text] : assignments) params[key].set_string_value(text);
}

bool IsBareName(const std::string& location) {
  return location != "-" && location.find_first_of("./\\") == std::string::npos;
}

bool NamesModel(const Remote& remote, const std::string& location) {
  if (!IsBareName(location)) return false;
  std::error_code ignored;
  const bool also_a_path = fs::is_regular_file(location, ignored) ||
                           fs::exists(fs::path(location) / kManifestName, ignored);
  // What happens to lie in the present folder must not hide one of the server's models.
  return !also_a_path || FindOffered(remote, location).has_value();
}

OpenedSource::OpenedSource(const Remote& remote, const Source& source, const Placement& placement,
                           const Warn& warn) {
  v1::Scene scene;
  InputFiles inputs;
  // Asked for only if there are inputs or a shutter.
  v1::Model model;
  if (const Kind kind = Classify(remote, source.location); kind == Kind::kSaved) {
    InputFile file(source.location);
    RefuseWhatOnlyStartsAScene(source);
    inputs = OpenInputs(source, scene);
    auto request = Named<v1::LoadSimulationRequest>(placement.name);
    const Lease lease = Granted(remote, placement.lease);
    lease.AskIn(request);
    start_ = LoadSimulation(remote, request, file);
    simulation_ = std::make_unique<ScopedSimulation>(remote, start_, lease);
    if (!inputs.empty() || source.shutter) model = remote.GetModelOf(start_.name());
    LayOverReading(source, model, scene);
    start_ = AssignAfterLoading(remote, source, model, start_);
  } else {
    auto request = Named<v1::CreateSimulationRequest>(placement.name);
    request.set_checked(placement.checked);
    scene = LoadScene(remote, kind, source.location);
    const v1::Scene own = scene;
    LayOver(source, scene);
    const bool amended = !own.params().empty() && !source.assignments.empty();
    if (!source.inputs.empty() || !scene.inputs().empty() || source.shutter || amended) {
      model = DescribeModel(remote, scene);
    }
    RestoreScales(own, model, scene);
    Assign(AssignmentsWithShutter(source, model), *request.mutable_overrides());
    LayOverReading(source, model, scene);
    inputs = OpenInputs(source, scene);
    *request.mutable_scene() = scene;
    AnnounceAgents(inputs, model, request);
    const Lease lease = Granted(remote, placement.lease);
    lease.AskIn(request);
    const auto created = remote.connection().Call(&Stub::CreateSimulation, request);
    start_ = created.simulation();
    simulation_ = std::make_unique<ScopedSimulation>(remote, start_, lease);
    if (inputs.empty()) std::ranges::for_each(created.warnings(), warn);
    if (!scene.incomplete().empty()) {
      warn(fmt::format("{} cannot give the state that it was taken from: {}", source.location,
                       scene.incomplete()));
    }
  }

  const std::vector<std::string> order = SendingOrder(inputs, model);
  for (const std::string& input : order) {
    InputFile& file = inputs.at(input);
    auto request = Named<v1::WriteInputRequest>(start_.name());
    request.set_input(input);
    request.set_more_files(input != order.back());
    *request.mutable_reading() = (*scene.mutable_reading())[input];
    start_ = WriteInput(remote, request, file, warn,
                        {!source.inputs.contains(input), HasSeveralTables(inputs)});
    if (IsKind(model, input) || IsLinkSet(model, input)) {
      WarnOfOverriddenCount(source, start_, input, file, warn);
    }
  }
}

}  // namespace throng::client
