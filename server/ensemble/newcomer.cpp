#include "server/ensemble/newcomer.h"

#include <algorithm>
#include <bit>
#include <boost/container_hash/hash.hpp>
#include <limits>
#include <tuple>
#include <utility>

#include "server/gpu/stack.h"

namespace throng::ensemble {
namespace {

// For its recordings, and its rows on their way to the device.
constexpr std::uint64_t kBytesPerDispatch = 1024;

}  // namespace

Newcomer::Newcomer(const Plan& plan, RunList& runs, const std::shared_ptr<Outcome>& outcome,
                   bool stacked)
    : start(stacked ? gpu::CommandList::WithPlaceholders(plan.program->device)
                    : gpu::CommandList(plan.program->device)),
      run(std::make_unique<Run>(plan, runs[outcome->run], runs, outcome, start)),
      most_alike(std::numeric_limits<std::uint64_t>::max()) {
  const engine::Storage& state = run->simulation().storage();
  std::size_t hash = std::bit_width(state.bytes());
  bytes = state.bytes() + plan.scene_bytes;
  for (const auto& [name, resource] : state.resources()) {
    const auto* image = std::get_if<gpu::Image>(&resource);
    if (image) boost::hash_combine(hash, std::tuple(image->shape().width, image->shape().height));
    // Another of its kind may have buffers of twice the size.
    const std::uint64_t slots = gpu::Stack::MostSlots(start.device().info(), resource);
    most_alike = std::min(most_alike, image ? slots : slots / 2);
  }
  const auto step = run->simulation().PeekStep();
  for (const gpu::CommandList* list : {&std::as_const(start), step.get()}) {
    for (const gpu::Command& command : list->commands()) {
      boost::hash_combine(hash, command.action.index());
      if (const auto* dispatch = std::get_if<gpu::Command::Dispatch>(&command.action)) {
        boost::hash_combine(hash, dispatch->kernel().state().get());
        bytes += kBytesPerDispatch;
      } else if (const auto* transfer = std::get_if<gpu::Command::Transfer>(&command.action)) {
        const auto* upload = std::get_if<gpu::Buffer>(&transfer->from);
        if (upload && !upload->placeholder()) bytes += upload->size();
      }
    }
  }
  kind = hash;
}

}  // namespace throng::ensemble
