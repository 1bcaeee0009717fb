#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/ops/settings.h"
#include "server/rpc/server.h"

namespace throng::ops {

// Gives a running server its tokens and its certificate anew when their files change.
class AccessRenewal {
 public:
  // Make it before the files are first read, so that no change is missed.
  explicit AccessRenewal(const AccessSettings& access);

  // Call it a few times a second. A file that is unusable is logged, and changes nothing.
  void Check(rpc::Server& server);

 private:
  // Polls, because inotify misses network file systems and the swapped links of a Kubernetes
  // Secret.
  class WatchedFiles {
   public:
    explicit WatchedFiles(std::vector<std::filesystem::path> paths);
    // True once for each change, when the files have stood still since the call before.
    bool Changed();

   private:
    std::string Stamp() const;

    std::vector<std::filesystem::path> paths_;
    std::string seen_;
    std::string reported_;
  };

  AccessSettings access_;
  WatchedFiles tokens_;
  WatchedFiles key_pair_;
};

}  // namespace throng::ops
