// The MeasureBandwidth call: the bytes per second that a large copy on the device reads and writes.

#include <algorithm>
#include <cstdint>

#include "server/core/storage.h"
#include "server/rpc/handlers.h"

namespace throng::rpc {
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

void ServeBandwidth(Backend& backend, v1::MeasureBandwidthResponse& response, UnaryCall& call) {
  const auto record = [&](engine::Batch& batch) {
    const std::uint64_t bytes = BytesToCopy(backend.device, backend.limits);
    // A GPU that was idle takes a while to raise its clocks.
    const int copies = backend.device.info().software ? 6 : 50;
    gpu::CommandList& commands = batch.commands();
    const engine::Allocation buffer{engine::BufferShape{bytes}, "measuring the bandwidth"};
    engine::Storage storage;
    storage.Fit(backend.device, backend.limits, {{"from", buffer}, {"to", buffer}}, commands);
    for (int i = 0; i < copies; ++i) {
      commands.Label("copy");
      commands.Copy(storage.buffer("from"), storage.buffer("to"));
    }
    batch.Then([&commands, &response, &call, moved = 2 * static_cast<double>(bytes)] {
      double fastest = 0;
      for (const gpu::Timing& copy : commands.timings()) {
        if (copy.milliseconds > 0) fastest = std::max(fastest, 1000 * moved / copy.milliseconds);
      }
      response.set_bytes_per_second(fastest);
      call.Finish(grpc::Status::OK);
    });
  };
  backend.scheduler.Post(call.Refuse(), [&backend, record] {
    backend.scheduler.thread().OpenLane()->Submit(record, /*timed=*/true);
  });
}

}  // namespace throng::rpc
