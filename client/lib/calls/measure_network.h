#pragma once

#include "client/lib/remote.h"

namespace throng::client {

// Returns the whole answer as one message. Throws CallError.
v1::MeasureNetworkResponse MeasureNetwork(const Remote& remote,
                                          const v1::MeasureNetworkRequest& request);

}  // namespace throng::client
