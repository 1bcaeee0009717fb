#include "server/runtime/history.h"

#include <utility>

namespace throng::engine {
namespace {

// As TOML this stays under the 1 MiB of text that common PNG readers accept.
constexpr std::size_t kMostSceneBytes = 200 << 10;

}  // namespace

std::optional<v1::Command> RecountOf(const Simulation& simulation) {
  const GivenInput* file = simulation.inputs().agents();
  const std::uint32_t agents = simulation.sizes().agents();
  if (!file || file->rows() == agents) return std::nullopt;
  v1::Command command;
  command.set_step(simulation.start_step());
  *command.mutable_parameters()->mutable_params() = AgentCount(agents);
  command.mutable_parameters()->set_reset(true);
  return command;
}

History::History(v1::Scene saved) : scene_(std::move(saved)) {
  for (const v1::Command& command : scene_.commands()) command_bytes_ += command.ByteSizeLong();
  if (scene_.model().empty()) Break("it goes on from a checkpoint");
}

void History::Begin(const Simulation& simulation) {
  scene_ = simulation.Scene();
  scene_.set_steps(0);
  command_bytes_ = 0;
  if (const auto recount = RecountOf(simulation)) Add(*recount);
  if (const auto held = simulation.HeldPointer()) {
    v1::Command press;
    press.set_step(simulation.step());
    *press.mutable_pointer() = *held;
    Add(press);
  }
  for (const auto& [name, input] : simulation.inputs().all()) {
    if (!scene_.inputs().contains(name)) Break(fmt::format("the input '{}' has no file", name));
  }
}

void History::Add(const v1::Command& stamped) {
  if (!scene_.incomplete().empty()) return;
  *scene_.add_commands() = stamped;
  command_bytes_ += stamped.ByteSizeLong();
  if (command_bytes_ > kMostSceneBytes) {
    Break("there were too many commands for a scene; a recording holds more");
  }
}

void History::AddInput(const std::string& input, const std::string& path,
                       const Simulation& simulation) {
  // At the start, an input leaves no trace of what it replaces.
  if (path.empty() || !scene_.commands().empty() || !simulation.opening()) {
    Break(fmt::format("the input '{}' was replaced at step {}", input, simulation.step()));
  } else if (scene_.incomplete().empty()) {
    Begin(simulation);
  }
}

void History::Break(const std::string& reason) {
  if (scene_.incomplete().empty()) scene_.set_incomplete(reason);
  scene_.clear_commands();
}

v1::Scene History::Tell(const Simulation& simulation) const {
  if (scene_.incomplete().empty()) return scene_;
  v1::Scene present = simulation.Scene();
  present.set_steps(simulation.step() - present.start_step());
  present.set_incomplete(scene_.incomplete());
  return present;
}

}  // namespace throng::engine
