#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <string>
#include <system_error>

#include "client/cli/commands.h"
#include "client/cli/connect.h"
#include "client/cli/json_output.h"
#include "client/cli/text_output.h"
#include "client/lib/calls/model_folder.h"
#include "client/lib/calls/simulation_source.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"

namespace throng::cli {
namespace {

namespace fs = std::filesystem;
using client::InputError;
using Files = std::map<std::string, std::string>;

// docs/tutorial.md shows both.
constexpr const char* kManifest =
    R"(# What the model has. Throng adds what is left out here: a world, a number of agents, starting
# positions, a picture and stats. `throng describe` shows the whole.

summary = "Agents that steer the way their neighbours do."

# A step calls move() in rules.glsl for each agent, and lets it see those within `radius`.
step = [{ function = "move", primitive = "neighbours", radius = "radius" }]

# What each agent remembers.
[fields]
position = { type = "vec2" }
velocity = { type = "vec2" }

# Each becomes a slider, a key for --set, and params.NAME in GLSL.
[parameters]
radius = { type = "float", default = 3, min = 0.1, max = 20, help = "How far an agent sees." }
speed = { type = "float", default = 0.3, min = 0, max = 2, help = "Distance per step." }
noise = { type = "float", default = 0.2, min = 0, max = 2, help = "Size of the random turns." }
)";

constexpr const char* kRules =
    R"(// Runs once in each step for every agent, for all at the same time.
void move(inout Agent agent) {
  vec2 steer = vec2(0);
  for_each_neighbour(other, params.radius) {
    steer += other.velocity;
    if (other.distance < 0.4 * params.radius) steer -= 4.0 * unit(other.offset);
  }
  agent.velocity = unit(agent.velocity + 0.3 * unit(steer) + params.noise * random_unit());
  agent.position += params.speed * agent.velocity;
  confine(agent.position, agent.velocity);  // back into the world
}
)";

Files FilesInFolder(const std::string& location) {
  const v1::ModelSource source = client::ReadModelFolder(client::FolderOfModel(location));
  return {source.raw_files().begin(), source.raw_files().end()};
}

Files FilesOf(const Context& context, const std::string& model) {
  if (model.empty()) return {{client::kManifestName, kManifest}, {"rules.glsl", kRules}};
  if (!client::IsBareName(model)) return FilesInFolder(model);
  const Remote remote = ConnectOrStart(context);
  if (!client::NamesModel(remote, model)) return FilesInFolder(model);
  const auto request = Named<v1::GetModelSourceRequest>(client::ValidUtf8(model));
  const v1::ModelSource source = remote.Call(&Stub::GetModelSource, request).source();
  for (const auto& [name, text] : source.files()) {
    const fs::path path = fs::path(name).lexically_normal();
    if (path.empty() || path.has_root_path() || *path.begin() == "..") {
      throw std::runtime_error(
          fmt::format("the server sent a file from outside the model: {}", name));
    }
  }
  return {source.files().begin(), source.files().end()};
}

}  // namespace

void New(const Context& context, const NewOptions& options) {
  const fs::path folder = options.folder;
  std::error_code error;
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error))) {
    throw InputError(fmt::format("{} exists already; choose another name", options.folder));
  }
  Json paths = Json::array();
  for (const auto& [name, text] : FilesOf(context, options.from)) {
    const fs::path path = folder / name;
    fs::create_directories(path.parent_path(), error);
    if (error) throw InputError(fmt::format("cannot make {}: {}", options.folder, error.message()));
    client::OutputFile file(path.string());
    file.Write(text);
    file.Commit();
    paths.push_back(client::ValidUtf8(path.string()));
    if (!context.json) Print(fmt::format("wrote {}\n", path.string()));
  }
  if (context.json) {
    PrintJson({{"files", paths}});
  } else {
    Print("`throng dev FOLDER` runs it, and reloads it whenever you save.\n");
  }
}

}  // namespace throng::cli
