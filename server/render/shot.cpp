#include "server/render/shot.h"

#include <algorithm>
#include <utility>

#include "server/base/error.h"

namespace throng::engine {

Shot::Shot(const Simulation& simulation, const v1::View& asked, Darkroom look,
           std::uint32_t largest_side)
    : view(Resolved(asked, simulation.sizes().world, largest_side)), darkroom(std::move(look)) {
  if (const auto camera = asked.has_camera() ? std::nullopt : simulation.Camera()) {
    *view.mutable_camera() = *camera;
  }
  const std::uint64_t limit = simulation.program()->limits.picture_side;
  const std::uint64_t longest = std::max(view.width(), view.height());
  if (longest > limit && asked.width() == 0) {
    view.set_width(gpu::DivideUp(view.width() * limit, longest));
    view.set_height(gpu::DivideUp(view.height() * limit, longest));
  } else if (longest > limit) {
    throw Error(Error::Code::kTooLarge,
                "a picture of {}x{} is past this server's limit of {} a side", view.width(),
                view.height(), limit);
  }
  repeats = darkroom.tile && Repeat(view, simulation.sizes().world);
  tile = {.width = view.width(), .height = view.height()};
}

PictureSizes Shot::sizes() const {
  const std::uint32_t samples = darkroom.supersampling;
  const PictureSizes::Size whole = {samples * view.width(), samples * view.height()};
  return {.part = part,
          .whole = whole,
          .canvas = {samples * tile.width, samples * tile.height},
          .sketch = part == PictureSizes::Part::kTile ? sketch_size : whole};
}

Lens Shot::LensIn(const World& world) const {
  const std::uint32_t samples = darkroom.supersampling;
  v1::View sampled = view;
  sampled.set_width(samples * view.width());
  sampled.set_height(samples * view.height());
  Lens lens = LensFor(sampled, world, repeats);
  lens.corner = {samples * tile.left, samples * tile.top};
  lens.end = {samples * (tile.left + tile.width), samples * (tile.top + tile.height)};
  lens.plain_ground = darkroom.plain_ground || transparent ? 1 : 0;
  return lens;
}

}  // namespace throng::engine
