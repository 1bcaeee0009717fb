#include "server/passes/reduction.h"

#include <fmt/format.h>

#include <algorithm>

namespace throng::engine {
namespace {

// Each lane ends with atomics, which a CPU does one after another.
std::uint32_t LanesOn(const gpu::DeviceInfo& device) {
  return device.quirks.slow_wide_groups ? 8 : 64;
}

// Each workgroup ends with atomics, so it takes as many items as still leave the device busy.
std::uint32_t ItemsPerGroup(const gpu::DeviceInfo& device, std::uint64_t items) {
  const std::uint64_t groups = std::max<std::uint64_t>(device.busy_groups, 32);
  const std::uint64_t lanes = LanesOn(device);
  return std::clamp<std::uint64_t>(items / groups / lanes, std::max<std::uint64_t>(128 / lanes, 4),
                                   64) *
         lanes;
}

}  // namespace

Reduction::Reduction(const model::Compiler& compiler, Items items, Span span,
                     const std::string& body)
    : items_(items), first_total_(span.first) {
  const std::string glsl =
      fmt::format("uint item_count() {{ return {}; }}\nvoid measure(uint item) {{\n{}\n{}}}\n",
                  items.CountGlsl(), items.LoadGlsl(), body);
  kernel_ = compiler.Compile(
      {.file = "engine/reduce.comp",
       .name = "measure " + items.name(),
       .macros = {{"TOTALS", fmt::format("{}u", span.size())},
                  {"OWN_TOTALS_", fmt::format("{}u", std::max(span.for_values, 1U))},
                  {"GROUP_SIZE", fmt::format("{}u", LanesOn(compiler.device()))}},
       .extra_files = {{"items.glsl", glsl}},
       .set = items.set});
}

void Reduction::Record(const PassContext& context, const gpu::Resources& extra) const {
  const std::uint64_t items = items_.Room(context);
  const std::uint32_t per_group = ItemsPerGroup(context.sizes.device, items);
  context.Dispatch(kernel_, gpu::Folded(gpu::DivideUp(items, per_group)), {first_total_, per_group},
                   extra);
}

}  // namespace throng::engine
