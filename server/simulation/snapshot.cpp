#include "server/simulation/snapshot.h"

#include <algorithm>

namespace throng::engine {

std::vector<std::uint64_t> ShapeOf(const Allocation& allocation) {
  const auto* image = std::get_if<gpu::ImageShape>(&allocation.shape);
  if (!image) return {allocation.bytes() / 4};
  return {std::max(image->layers, 1U), image->height, image->width,
          gpu::BytesPerTexel(image->format) / 4};
}

void Snapshot::Take(const model::StateSchema& schema, const Storage& storage,
                    gpu::CommandList& commands) {
  std::vector<const model::StateArray*> arrays = schema.arrays();
  std::ranges::sort(arrays, {}, &model::StateArray::resource);
  for (const model::StateArray* known : arrays) {
    if (!known->saved) continue;
    const std::string& name = known->resource;
    v1::Array& array = *state.add_arrays();
    array.set_name(name);
    for (const std::uint64_t extent : ShapeOf(storage.layout().at(name))) array.add_shape(extent);
    contents.push_back(std::visit([&](const auto& resource) { return commands.Read(resource); },
                                  storage.resources().at(name)));
  }
}

void Snapshot::Restore(const Storage& storage, gpu::CommandList& commands) const {
  for (int i = 0; i < state.arrays_size(); ++i) {
    commands.Copy(contents[i], storage.resources().at(state.arrays(i).name()));
  }
}

}  // namespace throng::engine
