#pragma once

#include "client/gateway/call_queue.h"
#include "client/gateway/page_files.h"
#include "client/gateway/site.h"
#include "client/gateway/tokens.h"
#include "client/gateway/upstream.h"

namespace throng::gateway {

// What all connections share. It outlives them.
struct Services {
  const Site& site;
  const PageFiles& files;
  const Tokens& tokens;
  const Upstream& upstream;
  CallQueue& queue;
};

}  // namespace throng::gateway
