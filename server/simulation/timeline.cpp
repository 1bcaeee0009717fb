#include "server/simulation/timeline.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <tuple>

#include "server/base/name_lookup.h"
#include "server/core/lens.h"
#include "server/program/scene_errors.h"
#include "server/simulation/overrides.h"

namespace throng::engine {
namespace {

using Parameter = v1::Parameter;

// The keys on either side of a step, and how far the value has gone from the one to the other.
template <typename Key>
std::tuple<const Key&, const Key&, double> Around(const std::vector<Key>& keys,
                                                  std::uint64_t step) {
  const auto next = std::ranges::upper_bound(keys, step, {}, &Key::step);
  const Key& from = next == keys.begin() ? *next : *std::prev(next);
  if (next == keys.begin() || next == keys.end() || next->ease == v1::Keyframe::EASE_JUMP) {
    return {from, from, 0.0};
  }
  const double t =
      static_cast<double>(step - from.step) / static_cast<double>(next->step - from.step);
  return {from, *next, next->ease == v1::Keyframe::EASE_SMOOTH ? t * t * (3 - 2 * t) : t};
}

model::Numbers Blend(const Parameter& parameter, model::Numbers from, const model::Numbers& to,
                     double share) {
  const Parameter::Type type = parameter.type();
  if (type == Parameter::TYPE_BOOL || type == Parameter::TYPE_CHOICE) return from;
  for (std::size_t i = 0; i < from.size(); ++i) {
    from[i] = std::lerp(from[i], to[i], share);
    if (type == Parameter::TYPE_INT || type == Parameter::TYPE_COLOUR)
      from[i] = std::round(from[i]);
  }
  return from;
}

v1::Camera ResolvedCamera(const v1::Camera& camera, const World& world) {
  v1::View view;
  *view.mutable_camera() = camera;
  return Resolved(view, world).camera();
}

v1::Camera Blend(v1::Camera from, const v1::Camera& to, double share) {
  from.set_yaw(std::lerp(from.yaw(), to.yaw(), share));
  from.set_pitch(std::lerp(from.pitch(), to.pitch(), share));
  from.set_roll(std::lerp(from.roll(), to.roll(), share));
  // With another target, the centre and the zoom are measured from something else.
  if (from.follow() != to.follow()) return from;
  const auto [least, most] = std::minmax({from.zoom(), to.zoom()});
  from.set_zoom(std::clamp(from.zoom() * std::pow(to.zoom() / from.zoom(), share), least, most));
  for (int i = 0; i < from.centre_size(); ++i) {
    from.set_centre(i, std::lerp(from.centre(i), to.centre(i), share));
  }
  return from;
}

void CheckCamera(const Program& program, const v1::Scene& scene, const v1::Camera& camera,
                 const model::Parameters& start) {
  ResolvedCamera(camera, program.SizesFor(start).world);
  // A file that is yet to come may have any number of agents.
  // With every value given, none follows those numbers out of its range.
  model::Values counts = start.values();
  for (const model::AgentSet& set : program.schema().sets) {
    if (!scene.inputs().contains(set.name)) continue;
    counts[set.name].set_number_value(
        GetNamed(program.description().parameters(), set.name, "parameter").max(0));
  }
  program.follow_camera.Choose(camera.follow(), start.With(counts), /*may_be_gone=*/false);
}

template <typename Key>
void Append(std::vector<Key>& keys, Key key, const std::string& what) {
  if (!keys.empty() && keys.back().step == key.step) {
    throw Invalid("two keyframes set {} at step {}", what, key.step);
  }
  keys.push_back(std::move(key));
}

}  // namespace

Timeline::Timeline(const Program& program, const v1::Scene& scene, const model::Parameters& start)
    : first_step_(scene.start_step()) {
  std::vector<int> order(scene.keyframes_size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int index) { return scene.keyframes(index).step(); });
  for (const int index : order) {
    const v1::Keyframe& keyframe = scene.keyframes(index);
    last_step_ = keyframe.step();
    AddParameters(program.description(), scene, index, start);
    if (!keyframe.has_camera()) continue;
    Blaming(scene, fmt::format("keyframes.{}.camera", index), [&] {
      CheckCamera(program, scene, keyframe.camera(), start);
      Append(cameras_, {keyframe.step(), keyframe.ease(), keyframe.camera()}, "the camera");
    });
  }

  Blaming(scene, "camera", [&] { CheckCamera(program, scene, scene.camera(), start); });
  if (cameras_.empty() ? scene.has_camera() : cameras_.front().step > first_step_) {
    cameras_.insert(cameras_.begin(), {first_step_, {}, scene.camera()});
  }
  const model::Values own = start.values();
  implied_.set_step(first_step_);
  for (auto& [key, track] : tracks_) {
    if (track.keys.front().step <= first_step_) continue;
    track.keys.insert(track.keys.begin(),
                      {first_step_, {}, model::ParseValue(*track.parameter, key, own.at(key))});
    (*implied_.mutable_params())[key] = own.at(key);
  }
}

void Timeline::AddParameters(const v1::Model& model, const v1::Scene& scene, int index,
                             const model::Parameters& start) {
  const v1::Keyframe& keyframe = scene.keyframes(index);
  if (keyframe.params().empty()) return;
  const std::string path = fmt::format("keyframes.{}.params", index);
  const model::Values reached = WithBlame(start, keyframe.params(), scene, path).values();
  for (const auto& entry : reached) {
    const std::string& key = entry.first;
    const auto given = std::ranges::find_if(
        keyframe.params(), [&](const auto& change) { return Covers(change.first, key); });
    if (given == keyframe.params().end()) continue;
    const Parameter& parameter =
        GetNamed(model.parameters(), key.substr(0, key.find('.')), "parameter");
    const std::string place = path + "." + given->first;
    Blaming(scene, place, [&] {
      if (parameter.needs_reset()) {
        throw Invalid("{} changes only at a reset, so it cannot have keyframes", key);
      }
      Track& track = tracks_[key];
      track.parameter = &parameter;
      Append(track.keys,
             {keyframe.step(), keyframe.ease(), model::ParseValue(parameter, key, entry.second),
              OriginOf(scene, place)},
             key);
    });
  }
}

bool Timeline::MoveStart(const model::Values& values) {
  bool moved = false;
  for (const auto& [key, value] : values) {
    if (!implied_.params().contains(key)) continue;
    Track& track = tracks_.at(key);
    track.keys.front().value = model::ParseValue(*track.parameter, key, value);
    (*implied_.mutable_params())[key] = value;
    moved = true;
  }
  return moved;
}

model::Values Timeline::ValuesAt(std::uint64_t step) const {
  model::Values values;
  for (const auto& [key, track] : tracks_) {
    if (step > track.keys.back().step && step != first_step_) continue;
    const auto [from, to, share] = Around(track.keys, step);
    values[key] =
        model::ToValue(*track.parameter, Blend(*track.parameter, from.value, to.value, share));
  }
  return values;
}

std::vector<std::string> Timeline::KeysGovernedAfter(std::uint64_t step) const {
  std::vector<std::string> keys;
  for (const auto& [key, track] : tracks_) {
    if (track.keys.back().step > step) keys.push_back(key);
  }
  return keys;
}

void Timeline::RefuseChanges(const model::Values& values, std::uint64_t step, bool resets) const {
  Refuse(values, resets ? 0 : step + 1, std::numeric_limits<std::uint64_t>::max());
}

void Timeline::RefuseStartValues(const model::Values& values) const {
  Refuse(values, 0, first_step_);
}

// Looks among the scene's keyframes from the step `first` to the step `last`.
void Timeline::Refuse(const model::Values& values, std::uint64_t first, std::uint64_t last) const {
  for (const auto& [key, track] : tracks_) {
    const auto covers = [&full = key](const auto& given) { return Covers(given.first, full); };
    if (std::ranges::none_of(values, covers)) continue;
    const bool implied = implied_.params().contains(key);
    const auto keyframe = std::find_if(track.keys.begin() + (implied ? 1 : 0), track.keys.end(),
                                       [&](const auto& it) { return it.step >= first; });
    if (keyframe == track.keys.end() || keyframe->step > last) continue;
    throw Invalid(
        "{}the keyframe at step {} sets {}, and would replace the value that you give; change or "
        "remove that keyframe instead",
        keyframe->origin, keyframe->step, key);
  }
}

std::optional<v1::Camera> Timeline::CameraAt(std::uint64_t step, const World& world) const {
  if (cameras_.empty()) return std::nullopt;
  const auto [from, to, share] = Around(cameras_, step);
  return Blend(ResolvedCamera(from.value, world), ResolvedCamera(to.value, world), share);
}

}  // namespace throng::engine
