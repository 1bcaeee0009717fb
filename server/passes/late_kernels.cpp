#include "server/passes/late_kernels.h"

#include <utility>

namespace throng::engine {

LateKernels::LateKernels(const gpu::Device& device, const model::Definition& definition)
    : compiler_(device, definition, model::TrustLevel::kTrusted, Seconds()) {
  Get("darkroom/to_rgba.comp");
  Get("darkroom/to_yuv.comp");
}

gpu::Kernel LateKernels::Get(const std::string& file, Macros macros,
                             const model::AgentSet* set) const {
  const std::scoped_lock lock(mutex_);
  auto key = std::tuple(file, macros, set);
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  macros["AGENT_GROUP_SIZE"] = std::to_string(kAgentGroupSize);
  const gpu::Kernel kernel = compiler_.Compile({"engine/" + file,
                                                file,
                                                model::ShaderKind::kDraw,
                                                std::move(macros),
                                                {},
                                                set,
                                                /*sees_folder=*/false});
  return kernels_[std::move(key)] = kernel;
}

}  // namespace throng::engine
