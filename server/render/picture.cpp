#include "server/render/picture.h"

namespace throng::engine {

Lens Picture::lens() const {
  Lens lens = lens_bytes.contents<Lens>()[0];
  const std::uint32_t samples = lens.size[0] / view.width();
  lens.units_per_pixel *= static_cast<float>(samples);
  lens.size = lens.end = {view.width(), view.height()};
  lens.corner = {};
  return lens;
}

}  // namespace throng::engine
