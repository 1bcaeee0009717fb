#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>

#include "server/base/name_lookup.h"
#include "server/compiler/compiler.h"
#include "server/core/pass_context.h"
#include "server/manifest/glsl_text.h"
#include "server/manifest/requirements.h"

namespace throng::engine {

enum class Phase : std::uint64_t { kStart, kStep, kDraw, kBake };

// The names of the buffers and images that some kernels touch.
using ResourceNames = std::set<std::string, std::less<>>;
void AddResourcesOf(const gpu::Kernel& kernel, ResourceNames& names);

using Macros = std::map<std::string, std::string>;

// The kernels of one entry in a manifest's start, step or draw list. It holds no state, so all
// simulations of a model share it.
class Pass {
 public:
  virtual ~Pass() = default;

  // Adds the working storage that it needs.
  virtual void Declare(const SizeContext&, Layout&) const {}
  virtual void Record(const PassContext& context) const = 0;
};

// What a pass is made from.
struct PassSource {
  // Compiles a file of shaders/engine/ with FUNCTION defined. If the pass is over a grid, so are
  // GRID, its TYPE and its FORMAT.
  gpu::Kernel Compile(const std::string& file, Macros macros = {}) const;
  std::string ValueOf(const std::string& key) const { return model::ValueOf(declared, key); }
  // The same for a key that names a function, as a macro must spell it.
  std::string FunctionOf(const std::string& key) const { return model::Marked(ValueOf(key)); }
  // The agents that it is over, or else the model's first.
  const model::AgentSet& set() const {
    return compiler.schema().set(
        model::KindOf(compiler.definition().description(), declared).name());
  }
  bool over_agents() const { return declared.over() == set().name; }
  // The grid that it is over, or the one that a key names.
  const model::StateArray& grid() const { return compiler.schema().grid(declared.over()); }
  const model::StateArray& grid(const std::string& key) const {
    return compiler.schema().grid(ValueOf(key));
  }

  const model::Compiler& compiler;
  const v1::Pass& declared;
  Phase phase;
  // By all that Compile has returned.
  mutable ResourceNames used;
};

// All that the server knows of a primitive. Each is listed in primitives.cpp.
struct Primitive : model::PrimitiveSyntax {
  std::unique_ptr<Pass> (*make)(const PassSource&);
};

template <typename SomePass>
std::unique_ptr<Pass> Make(const PassSource& source) {
  return std::make_unique<SomePass>(source);
}

// Compiles a file of shaders/engine/ that calls no function of the model's, perhaps for one kind.
gpu::Kernel CompileEngineKernel(const model::Compiler& compiler, const std::string& file,
                                Macros macros = {}, const model::AgentSet* set = nullptr);

// The same, for a file of several kernels that a macro chooses between.
inline gpu::Kernel CompileStage(const model::Compiler& compiler, const std::string& file,
                                const std::string& stage, const model::AgentSet& set) {
  return CompileEngineKernel(compiler, file, {{stage, "1"}}, &set);
}

}  // namespace throng::engine
