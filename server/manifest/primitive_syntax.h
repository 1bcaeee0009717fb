#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "throng/v1/manifest.pb.h"

namespace throng::model {

// The form of a GLSL function. "{texel}" stands for the type of the grid that its pass is over.
struct Signature {
  std::string result;
  std::string parameters;
};

// What a model may say of a primitive, and what it gains by using it. This is the half of a
// descriptor that needs no device; server/passes/pass.h adds the other.
struct PrimitiveSyntax {
  struct Key {
    std::string name;
    // Given if the key names a function of the model's.
    Signature function;
    // The error for the key on another kind of pass. Without one it is ignored there.
    std::string if_misplaced;
  };
  // A resource of the library, which only some passes prepare.
  struct Resource {
    std::string name;
    // Follows the name of a function that uses it unprepared.
    std::string advice;
    // Null if just the passes of this primitive prepare it.
    bool (*prepared)(const v1::Manifest&, const v1::Pass&) = nullptr;
  };
  // A few words that last from step to step, and so belong in a checkpoint.
  struct Counter {
    std::string name;
    int words = 1;
  };

  std::string name;
  Signature function = {"void", "inout Agent agent"};
  bool needs_function = true;
  // Besides those of v1::Pass.
  std::vector<Key> keys;
  // If given, it throws Error unless the primitive can run the pass. See manifest_checks.h for the
  // means.
  void (*check)(const v1::Manifest&, const v1::Pass&, bool drawing) = nullptr;

  // Files in shaders/ that the model gains: GLSL for its rules or its drawing, and more manifest.
  std::string rules_library;
  std::string draw_library;
  std::string declarations;
  std::vector<Resource> resources;
  std::vector<Counter> counters;
  bool reorders_agents = false;
  // Replaces the usual advice when the driver cuts off a loop in its function.
  std::string if_loop_cut;
};

using Primitives = std::vector<PrimitiveSyntax>;

// The value of one of a primitive's own keys. Empty if the pass leaves it out.
inline std::string ValueOf(const v1::Pass& pass, const std::string& key) {
  return pass.keys().contains(key) ? pass.keys().at(key) : "";
}

// Whether any start, step or draw pass uses the primitive.
inline bool Uses(const v1::Manifest& manifest, std::string_view primitive) {
  return std::ranges::any_of(
      std::array{&manifest.start(), &manifest.step(), &manifest.draw()}, [&](const auto* passes) {
        return std::ranges::count(*passes, primitive, &v1::Pass::primitive) > 0;
      });
}

}  // namespace throng::model
