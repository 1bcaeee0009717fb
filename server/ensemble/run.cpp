#include "server/ensemble/run.h"

#include <google/protobuf/util/message_differencer.h>

#include <algorithm>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "server/base/name_lookup.h"
#include "server/codecs/image_file.h"
#include "server/render/painter.h"
#include "server/simulation/overrides.h"

namespace throng::ensemble {
namespace {

// A run that has gone wrong may be slow, and would hold the others up to its end.
constexpr std::uint64_t kStepsBetweenFaultChecks = 64;

v1::Scene SceneOf(const Plan& plan, const v1::EnsembleRun& run) {
  v1::Scene scene = plan.settings.scene();
  scene.set_seed(run.seed());
  for (const auto& [input, value] : run.inputs()) {
    (*scene.mutable_inputs())[input] = value;
    scene.mutable_origins()->erase("inputs." + input);
  }
  const auto has_file = [&](const v1::AgentKind& kind) {
    return scene.inputs().contains(kind.name());
  };
  if (std::ranges::none_of(plan.program->description().kinds(), has_file)) {
    return engine::WithOverrides(std::move(scene), run.params(), plan.program->description());
  }
  return engine::AwaitingAgents(std::move(scene), run.params(), plan.program->description());
}

// In the order in which clients send them.
std::vector<std::string> InputsWithFiles(const v1::Scene& scene, const v1::Model& model) {
  std::vector<std::string> inputs;
  for (const auto& [input, value] : scene.inputs()) {
    if (value.has_string_value()) inputs.push_back(input);
  }
  std::ranges::sort(inputs, {}, [&](const std::string& name) {
    const v1::Input* input = FindNamed(model.inputs(), name);
    const bool map =
        input && input->type() == v1::Input::TYPE_NUMBERS && FindNamed(model.grids(), name);
    return std::tuple(!map, !FindNamed(model.kinds(), name), name);
  });
  return inputs;
}

void NoteDifferences(const model::Values& values, const model::Values& usual,
                     model::Values& noted) {
  for (const auto& [key, value] : values) {
    const google::protobuf::Value& other = usual.at(key);
    const bool same = value.has_number_value()
                          ? value.number_value() == other.number_value()
                          : google::protobuf::util::MessageDifferencer::Equals(value, other);
    if (!same) noted[key] = value;
  }
}

}  // namespace

Run::Run(const Plan& plan, const v1::EnsembleRun& asked, RunList& runs,
         std::shared_ptr<Outcome> outcome, gpu::CommandList& commands)
    : plan_(plan),
      outcome_(std::move(outcome)),
      wants_picture_(asked.picture()),
      scene_(SceneOf(plan, asked)),
      simulation_(plan.program, scene_, commands) {
  // An earlier try may have got as far as that.
  outcome_->report.clear_until_met();
  model::Values overrides = plan.settings.overrides();
  engine::Override(overrides, asked.params());
  *scene_.mutable_commands() = engine::CheckedCommands(scene_, overrides, simulation_);
  simulation_.Insist(overrides);
  for (const std::string& input : InputsWithFiles(scene_, plan.program->description())) {
    runs.Parse(*plan.program, scene_, input).apply(simulation_, commands);
  }
  if (!engine::RunsVerbatim(scene_)) simulation_.CheckMotion();
  NoteDifferences(simulation_.sizes().parameters.values(), plan.header.params(), params_);
}

engine::StepCue Run::BeginStep() {
  ++steps_done_;
  return simulation_.BeginStep();
}

bool Run::over() const {
  return steps_done_ == plan_.last_step() || outcome_->closed || outcome_->report.until_met();
}

bool Run::CommandIsDue() const {
  return next_command_ < scene_.commands_size() &&
         scene_.commands(next_command_).step() <= simulation_.step();
}

// As alone, stats are recorded before the scene's commands for a step, and judged after them.
void Run::Arrive(Round& round) {
  if (steps_done_ > 0) {
    simulation_.FollowTimeline(round.commands);
    if (steps_done_ % kStepsBetweenFaultChecks == 0) WatchForFault(round);
  }
  const bool sample = plan_.Samples(steps_done_);
  const bool judge = plan_.until.has_value();
  if (!CommandIsDue()) return Measure(round, sample, judge);

  Measure(round, sample, /*judge=*/false);
  while (CommandIsDue()) {
    const v1::Command& due = scene_.commands(next_command_++);
    if (due.has_hash()) continue;
    simulation_.Apply(engine::ReadyToApply(due, simulation_, engine::RunsVerbatim(scene_)),
                      round.commands);
  }
  Measure(round, /*sample=*/false, judge);
}

void Run::Measure(Round& round, bool sample, bool judge) const {
  if (!sample && !judge) return;
  const auto take = [sample, judge, &plan = plan_, steps_done = steps_done_,
                     step = simulation_.step(),
                     read = simulation_.MeasureStats(round.commands)](Outcome& outcome) {
    const engine::Stats stats = read();
    const bool met = judge && plan.until->Holds(stats);
    if (met) outcome.report.set_until_met(true);
    if ((!sample && !met) || steps_done < outcome.sampled_before) return;
    outcome.sampled_before = steps_done + 1;
    outcome.report.add_steps(step);
    for (const std::string& key : plan.header.stats()) outcome.report.add_stats(stats.at(key));
  };
  round.readings.push_back({outcome_, take});
}

void Run::WatchForFault(Round& round) const {
  round.readings.push_back(
      {outcome_, [fault = simulation_.ReadFault(round.commands)](Outcome&) { fault.Raise(); }});
}

void Run::Finish(Round& round) {
  WatchForFault(round);
  const auto take = [hash = simulation_.MeasureHash(round.commands), step = simulation_.step(),
                     params = std::move(params_), last = !wants_picture_](Outcome& outcome) {
    outcome.report.set_hash(hash());
    outcome.report.set_last_step(step);
    *outcome.report.mutable_params() = params;
    outcome.closed = last;
  };
  round.readings.push_back({outcome_, take});
}

// Draw passes are not stacked, so a world first leaves its stack.
void Run::Draw(Round& round, bool may_wait) {
  std::function<std::string()> encode;
  try {
    const auto& resources = simulation_.storage().resources();
    if (std::ranges::any_of(resources, [](auto& it) { return !!gpu::PlaceholderOf(it.second); })) {
      simulation_.Relocate(round.commands);
    }
    encode = [picture = engine::Painter().Draw(simulation_, plan_.settings.view(),
                                               engine::PixelFormat::kRgba, round.commands)] {
      picture.fault.Raise();
      return stream::ImageFile(v1::IMAGE_FORMAT_PNG, {picture.view.width(), picture.view.height()})
          .Add({&picture, 1});
    };
  } catch (const Error& refusal) {
    if (may_wait && refusal.code() == Error::Code::kTooLarge) throw;
    encode = [refusal]() -> std::string { throw Error(refusal); };
  }
  const auto take = [encode](Outcome& outcome) {
    try {
      outcome.report.set_picture(encode());
    } catch (const Error& failure) {
      outcome.report.set_picture_failure(Printable(failure.what()));
    }
    outcome.closed = true;
  };
  round.readings.push_back({outcome_, take});
}

}  // namespace throng::ensemble
