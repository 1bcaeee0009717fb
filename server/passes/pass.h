#pragma once

#include <map>
#include <memory>
#include <string>

#include "server/compiler/compiler.h"
#include "server/core/pass_context.h"
#include "server/core/storage.h"

namespace throng::engine {

// The kernels of one entry in a manifest's start, step or draw list. It holds no state, so all
// simulations of a model share it.
class Pass {
 public:
  virtual ~Pass() = default;

  // Adds the working storage that it needs.
  virtual void Declare(const SizeContext&, Layout&) const {}
  virtual void Record(const PassContext& context) const = 0;
  // Whether its function calls die() or spawn().
  virtual bool breeds() const { return false; }
};

// What a pass is made from.
struct PassSource {
  // Compiles a file of shaders/engine/ with FUNCTION defined. If the pass is over a grid, so are
  // GRID, its TYPE and its FORMAT.
  gpu::Kernel Compile(const std::string& file,
                      std::map<std::string, std::string> macros = {}) const;
  const v1::Grid& grid() const;

  const model::Compiler& compiler;
  const v1::Pass& declared;
  model::ShaderKind stage;
};

std::unique_ptr<Pass> MakePass(const PassSource& source);

// The primitives.
std::unique_ptr<Pass> MakeBlur(const PassSource& source);
std::unique_ptr<Pass> MakeBloom(const PassSource& source);
std::unique_ptr<Pass> MakeSort(const PassSource& source);
std::unique_ptr<Pass> MakeNeighbours(const PassSource& source);
std::unique_ptr<Pass> MakeSplat(const PassSource& source);
std::unique_ptr<Pass> MakePoisson(const PassSource& source);
std::unique_ptr<Pass> MakeComponents(const PassSource& source);
std::unique_ptr<Pass> MakeNearest(const PassSource& source);

// Passes without a primitive that have files of their own.
std::unique_ptr<Pass> MakeTexelPass(const PassSource& source);
std::unique_ptr<Pass> MakeRegion(const PassSource& source);
std::unique_ptr<Pass> MakeBake(const PassSource& source);

// Compiles a file of shaders/engine/ that calls no function of the model's.
gpu::Kernel CompileEngineKernel(const model::Compiler& compiler, const std::string& file,
                                std::map<std::string, std::string> macros = {});

// The same, for a file of several kernels that a macro chooses between.
inline gpu::Kernel CompileStage(const model::Compiler& compiler, const std::string& file,
                                const std::string& stage) {
  return CompileEngineKernel(compiler, file, {{stage, "1"}});
}

}  // namespace throng::engine
