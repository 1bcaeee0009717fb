#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "server/base/limits.h"
#include "server/base/workers.h"
#include "server/gpu/device.h"
#include "server/program/model_library.h"
#include "server/rpc/named_ensembles.h"
#include "server/rpc/quota_share.h"
#include "server/runtime/scheduler.h"
#include "server/stream/view_registry.h"

namespace throng::rpc {

// What calls are served from.
struct Backend {
  Backend(const gpu::Device& gpu, const Limits& bounds, const engine::ModelSupply& supply,
          unsigned threads)
      : device(gpu),
        limits(bounds),
        library(gpu, limits, supply),
        bulk(2 * threads),
        views(threads),
        ensembles(limits),
        scheduler(gpu, limits) {
    scheduler.OnShortage([this](std::uint64_t bytes) { return ensembles.MakeRoom(bytes); });
  }
  // The pools and the GPU thread post to each other, so all stop before any goes.
  ~Backend() {
    bulk.Stop();
    compiling.Stop();
    views.encoders().Stop();
  }

  // `take(runner, commands)` records a snapshot on the GPU thread. Once the device has made it,
  // `use(snapshot, step)` runs in bulk, unless a pass has gone wrong.
  template <typename Take, typename Use>
  void Snapshot(const std::string& name, const OnFailure& fail, Take take, Use use,
                bool even_if_wrong = false) {
    scheduler.With(name, fail, [=, this](engine::Runner& runner) {
      runner.lane().Submit([&](engine::Batch& batch) {
        const engine::KernelFault fault =
            even_if_wrong ? engine::KernelFault() : runner.simulation().ReadFault(batch.commands());
        const auto deliver = [use, fault, snapshot = take(runner, batch.commands()),
                              step = runner.simulation().step()] {
          fault.Raise();
          use(snapshot, step);
        };
        batch.Then([=, this] { bulk.Post(fail, deliver); });
        batch.IfDropped(fail);
      });
    });
  }

  // Adds a message's bytes to an upload's share. Throws Error past the limit.
  void CountUpload(QuotaShare& share, std::uint64_t bytes) const {
    const std::uint64_t limit_mib = std::min(limits.upload_mib, device.info().memory_bytes >> 20);
    if (share.Grow(bytes, limit_mib << 20)) return;
    throw Error(Error::Code::kTooLarge,
                "the upload has reached {} bytes, and this server takes {} MiB at once from all "
                "its clients",
                share.held() + bytes, limit_mib);
  }

  const gpu::Device& device;
  const Limits limits;
  const engine::ModelLibrary library;
  // Of the uploads that are under way.
  std::atomic<std::uint64_t> upload_bytes = 0;
  // Copies of simulations, from which pictures are being made for those who may only watch.
  std::atomic<std::uint64_t> watchers_copies = 0;
  // For long jobs, which must not delay frames: compiling, parsing, packing, and single pictures.
  Workers bulk;
  // For models that clients bring, which may take until the limit and must delay nothing else.
  Workers compiling{2};
  stream::ViewRegistry views;
  NamedEnsembles ensembles;
  engine::Scheduler scheduler;
};

}  // namespace throng::rpc
