#pragma once

#include "server/base/counters.h"
#include "server/base/error.h"
#include "server/base/limits.h"
#include "server/rpc/quota_share.h"

namespace throng::rpc {

// A call's place among those that follow simulations, of which a server allows only so many.
class ViewSlot {
 public:
  // Throws Error if none is free.
  void Take(const Limits& limits) {
    if (claim_.Grow(1, limits.views)) return;
    throw Error(Error::Code::kTooLarge,
                "this server has {} views and stats streams, and its limit is {}",
                counters.views.load(), limits.views);
  }

 private:
  QuotaShare claim_{counters.views};
};

}  // namespace throng::rpc
