#include "server/runtime/bandwidth.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "server/core/storage.h"

namespace throng::engine {
namespace {

// Past the device's caches, which reach 256 MB on a GPU, if there is room.
std::uint64_t BytesToCopy(const gpu::Device& device, const Limits& limits) {
  std::uint64_t room = device.free_bytes() >> 20;
  if (limits.gpu_memory_mib > 0) room = std::min(room, limits.gpu_memory_mib);
  const std::uint64_t most = device.info().software ? 128 : 1024;
  return std::min(std::clamp<std::uint64_t>(room / 4, 128, most) << 20,
                  device.info().max_buffer_bytes);
}

}  // namespace

void MeasureBandwidth(GpuThread& thread, const Limits& limits,
                      std::function<void(double)> on_measured) {
  const std::uint64_t bytes = BytesToCopy(thread.device(), limits);
  // A GPU that was idle takes a while to raise its clocks.
  const int copies = thread.device().info().software ? 6 : 50;
  const auto record = [&](Batch& batch) {
    gpu::CommandList& commands = batch.commands();
    const Allocation allocation{BufferShape{bytes}, "measuring the bandwidth"};
    Storage storage;
    storage.Fit(thread.device(), limits, {{"from", allocation}, {"to", allocation}}, commands);
    for (int i = 0; i < copies; ++i) {
      commands.Label("copy");
      commands.Copy(storage.buffer("from"), storage.buffer("to"));
    }
    batch.Then(
        [&commands, moved = 2 * static_cast<double>(bytes), on_measured = std::move(on_measured)] {
          double fastest = 0;
          for (const gpu::Timing& copy : commands.timings()) {
            if (copy.milliseconds > 0)
              fastest = std::max(fastest, 1000 * moved / copy.milliseconds);
          }
          on_measured(fastest);
        });
  };
  thread.OpenLane()->Submit(record, /*timed=*/true);
}

}  // namespace throng::engine
