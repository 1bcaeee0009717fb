#pragma once

#include <sys/types.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "server/base/workers.h"

namespace throng::rpc {

// Which accounts of this machine a server without tokens serves: its owner's, the members of one
// group, and root, which could take any of their places anyway. Any thread may ask.
class Accounts {
 public:
  // The group may be empty. Throws Error if there is no such group.
  explicit Accounts(std::string group, uid_t owner = geteuid());

  // Empty if the account is served. An account that is not known never is.
  std::string WhyRefused(std::optional<uid_t> account) const;

 private:
  struct Standing {
    std::string refusal;
    Clock::time_point stale_at;
  };

  std::string Judge(uid_t account) const;

  std::string group_;
  gid_t group_id_ = 0;
  uid_t owner_;
  mutable std::mutex mutex_;
  // A directory service can be slow, so it is not asked for every call.
  mutable std::map<uid_t, Standing> standings_;
};

}  // namespace throng::rpc
