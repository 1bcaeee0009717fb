#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/manifest/pass_lists.h"

namespace throng::model {

// The form of a GLSL function. "{agent}" stands for the type of the kind that its pass is over.
// Over a grid, "{texel}" stands for the type of a value, and "{place}" for that of its coordinates.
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
  Signature function = {"void", "inout {agent} agent"};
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
  // Given if it searches for agents: a template that the rules gain for each kind that it finds.
  std::string search_template;
  std::vector<Resource> resources;
  std::vector<Counter> counters;
  bool reorders_agents = false;
  // The key, if any, whose size says how often it repeats its work within a run.
  std::string cycles_key;
  // Replaces the usual advice when the driver cuts off a loop in its function.
  std::string if_loop_cut;
};

using Primitives = std::vector<PrimitiveSyntax>;

}  // namespace throng::model
