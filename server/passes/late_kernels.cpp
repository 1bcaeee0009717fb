#include "server/passes/late_kernels.h"

#include <utility>

namespace throng::engine {

gpu::Kernel LateKernels::Get(const std::string& file, Macros macros,
                             const model::AgentSet* set) const {
  const std::scoped_lock lock(mutex_);
  auto key = std::tuple(file, macros, set);
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  if (!compiler_) compiler_.emplace(device_, definition_, model::TrustLevel::kTrusted, Seconds());
  macros["AGENT_GROUP_SIZE"] = std::to_string(kAgentGroupSize);
  const gpu::Kernel kernel = compiler_->Compile(
      {"engine/" + file, file, model::ShaderKind::kDraw, std::move(macros), {}, set});
  return kernels_[std::move(key)] = kernel;
}

}  // namespace throng::engine
