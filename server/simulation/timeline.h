#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/program/program.h"
#include "throng/v1/scene.pb.h"

namespace throng::engine {

// A scene's keyframes: the values of parameters and the camera as functions of the step.
class Timeline {
 public:
  // `start` has the scene's own values. Throws Error for a keyframe or camera that is not valid.
  Timeline(const Program& program, const v1::Scene& scene, const model::Parameters& start);

  // The parameters that keyframes govern at this step. At the scene's first, that is all that have
  // any keyframe.
  model::Values ValuesAt(std::uint64_t step) const;
  std::optional<v1::Camera> CameraAt(std::uint64_t step, const World& world) const;
  // Whether anything may change on the way to this step.
  bool Moves(std::uint64_t step) const { return step <= last_step_; }

  // The keys of the parameters that keyframes will set again after this step.
  std::vector<std::string> KeysGovernedAfter(std::uint64_t step) const;
  // Both throw Error, naming the keyframe, if it would replace one of the values before any step
  // has used it. The first is for values that are set at a step. The second is for the scene's own,
  // which a later keyframe may move away from.
  void RefuseChanges(const model::Values& values, std::uint64_t step, bool resets) const;
  void RefuseStartValues(const model::Values& values) const;

  // The values that parameters move from, for those that the scene's keyframes leave unsaid. With
  // this keyframe added, the timeline no longer depends on the scene's own values.
  const v1::Keyframe& implied() const { return implied_; }
  // Takes new values as the scene's own. Returns whether any of them is implied.
  bool MoveStart(const model::Values& values);

 private:
  template <typename Value>
  struct Key {
    std::uint64_t step;
    v1::Keyframe::Ease ease;
    Value value;
    // "file:line: ", if it is from a file.
    std::string origin;
  };

  struct Track {
    const v1::Parameter* parameter = nullptr;
    std::vector<Key<model::Numbers>> keys;
  };

  void Refuse(const model::Values& values, std::uint64_t first, std::uint64_t last) const;
  void AddParameters(const v1::Model& model, const v1::Scene& scene, int index,
                     const model::Parameters& start);

  std::uint64_t first_step_ = 0;
  std::uint64_t last_step_ = 0;
  // By full key.
  std::map<std::string, Track> tracks_;
  std::vector<Key<v1::Camera>> cameras_;
  v1::Keyframe implied_;
};

}  // namespace throng::engine
