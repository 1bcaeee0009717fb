#include "server/render/tracker.h"

#include <array>
#include <string>

#include "server/core/lens.h"

namespace throng::engine {
namespace {

// A note has an array of each, named "earlier_" or "later_" and this.
constexpr std::array kNoteParts = {"count", "ids", "positions"};

}  // namespace

void Tracker::Declare(const SizeContext& sizes, Layout& layout) const {
  if (!darkroom_.tracks()) return;
  layout["earlier_camera"] = layout["later_camera"] = {BufferShape{sizeof(Lens)}};
  for (const model::AgentSet* set : PlacedKinds()) {
    const SizeContext own = sizes.For(*set);
    layout[set->Own(kMoves)] = own.Array(point_type(), own.capacity());
    for (const std::string note : {"earlier_", "later_"}) {
      layout[set->Own(note + "count")] = {BufferShape{4}};
      layout[set->Own(note + "ids")] = own.Array(v1::DATA_TYPE_UINT, own.capacity());
      layout[set->Own(note + "positions")] = own.Array(point_type(), own.capacity());
    }
  }
}

void Tracker::Advance(Storage& picture, bool forget, gpu::CommandList& commands) const {
  if (!darkroom_.tracks()) return;
  picture.Swap("earlier_camera", "later_camera");
  for (const model::AgentSet* set : PlacedKinds()) {
    for (const std::string part : kNoteParts) {
      picture.Swap(set->Own("earlier_" + part), set->Own("later_" + part));
    }
    picture.Clear(set->Own("later_count"), commands);
    if (forget) picture.Clear(set->Own("earlier_count"), commands);
  }
}

void Tracker::Record(const PassContext& context) const {
  if (!darkroom_.tracks()) return;
  context.commands.Label("track");
  context.commands.Copy(context.picture.buffer("camera"), context.picture.buffer("later_camera"));
  for (const model::AgentSet* set : PlacedKinds()) {
    gpu::Resources notes = {{kMoves, context.picture.buffer(set->Own(kMoves))}};
    for (const std::string note : {"earlier_", "later_"}) {
      for (const char* part : kNoteParts) {
        notes[note + part] = context.picture.buffer(set->Own(note + part));
      }
    }
    const PassContext own = context.For(*set);
    own.DispatchOverAgents(KernelOf("track.comp", {}, set), {own.sizes.capacity()}, notes);
  }
}

}  // namespace throng::engine
