#pragma once

#include "server/base/workers.h"
#include "server/engine/library.h"
#include "server/engine/scheduler.h"
#include "server/gpu/device.h"

namespace throng::rpc {

// What calls are served from.
struct Backend {
  Backend(const gpu::Device& gpu, unsigned threads)
      : device(gpu), library(gpu), pool(threads), scheduler(gpu) {}
  // The pool and the GPU thread post to each other, so both stop before either goes.
  ~Backend() { pool.Stop(); }

  const gpu::Device& device;
  const engine::Library library;
  // For compiling and encoding.
  Workers pool;
  engine::Scheduler scheduler;
};

}  // namespace throng::rpc
