#include "server/stream/view_registry.h"

namespace throng::stream {

std::shared_ptr<SharedView> ViewRegistry::SharedViewFor(
    engine::Runner& runner, const v1::View& view, const std::shared_ptr<SharedView>& present) {
  for (const auto& shared_view : shared_views_.Live()) {
    if (!shared_view->Shows(runner, view)) continue;
    shared_view->Check(view);
    return shared_view;
  }
  if (present && present->observers().Live().size() == 1) {
    present->Check(view);
    present->Aim(view);
    return present;
  }
  auto shared_view = std::make_shared<SharedView>(runner, view);
  shared_view->Check(view);
  runner.Attach(shared_view);
  shared_views_.Add(shared_view);
  return shared_view;
}

std::shared_ptr<StatsSampler> ViewRegistry::SamplerFor(engine::Runner& runner) {
  for (const auto& sampler : samplers_.Live()) {
    if (sampler->Follows(runner)) return sampler;
  }
  auto sampler = std::make_shared<StatsSampler>(runner);
  samplers_.Add(sampler);
  return sampler;
}

}  // namespace throng::stream
