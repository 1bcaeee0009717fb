#include "server/passes/follow_camera.h"

#include <algorithm>

#include "server/base/error.h"
#include "server/base/name_lookup.h"
#include "server/base/strings.h"
#include "server/passes/pass.h"

namespace throng::engine {

FollowCamera::FollowCamera(const model::Compiler& compiler) {
  for (const v1::Target& target : compiler.definition().description().targets()) {
    v1::Pass pass;
    pass.set_function("target_" + target.name());
    const model::AgentSet* set = FindNamed(compiler.schema().sets, target.count());
    if (set) pass.set_over(set->name);
    const char* kind = set ? "AN_AGENT" : target.count().empty() ? "ONLY_ONE" : "ONE_OF_MANY";
    const PassSource source{compiler, pass, Phase::kDraw};
    const gpu::Kernel kernel = source.Compile("follow.comp", {{kind, "1"}});
    targets_.push_back(
        {target.name(), target.count(), set, kernel, Supports({compiler, source.used})});
  }
}

void FollowCamera::Declare(const SizeContext& sizes, Layout& layout) const {
  for (const Target& target : targets_) target.supports.Declare(sizes, layout);
}

FollowCamera::Choice FollowCamera::Choose(std::string_view follow,
                                          const model::Parameters& parameters,
                                          bool may_be_gone) const {
  if (follow.empty()) return {};
  if (targets_.empty())
    throw Invalid("this model has nothing to follow, so not {}", Quoted(follow));
  const std::string_view name = follow.substr(0, follow.find('.'));
  const Target& target = GetNamed(targets_, name, "target to follow");
  if (target.count.empty()) {
    if (follow != name) throw Invalid("follow must be plain '{}', not {}", name, Quoted(follow));
    return {&target};
  }
  const auto last = static_cast<std::uint32_t>(std::max(1.0, parameters.Size(target.count)) - 1);
  const auto index = ParseAs<std::uint32_t>(follow == name ? "" : follow.substr(name.size() + 1));
  if (!index || (*index > last && !may_be_gone)) {
    throw Invalid("follow must be from {0}.0 to {0}.{1}, not {2}", name, last, Quoted(follow));
  }
  return {&target, std::min(*index, last)};
}

void FollowCamera::Choice::Aim(const PassContext& context) const {
  if (!target) return;
  target->supports.Before(context);
  context.commands.Label("follow");
  if (target->set) {
    context.For(*target->set).DispatchOverAgents(target->kernel, {index});
  } else {
    context.Dispatch(target->kernel, target->kernel.Cover(1), {index});
  }
}

}  // namespace throng::engine
