#pragma once

#include <string>

#include "client/lib/calls/row_download.h"
#include "client/lib/files/output.h"
#include "client/lib/remote.h"

namespace throng::client {

// A file of the agents of one kind, or of one set of links.
class StateFile : public Output {
 public:
  // Writes them as they are now. A trajectory takes any number of calls, and other files one. After
  // a CallError, a call at the same step completes the work.
  virtual Snapshot Fill(const Remote& remote, const std::string& simulation) = 0;
};

}  // namespace throng::client
