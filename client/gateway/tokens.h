#pragma once

#include <optional>
#include <string>

#include "client/gateway/allowance.h"

namespace throng::gateway {

// What a token entitles to.
struct Pass {
  Role role = Role::kStranger;
  // For the audience: the one simulation that it may watch.
  std::string simulation;
};

// The owner's token, and the watch-only tokens that follow from it. One of those is a signature and
// the name that it signs, so nothing is stored, and all of them lapse with the owner's.
class Tokens {
 public:
  // Takes the owner's token from the file, or else from the environment, or else makes one at
  // random. Throws InputError for one that is weak or would not survive in a link.
  explicit Tokens(const std::optional<std::string>& file);

  // The owner's token, unless the user gave it. A lasting secret must stay out of logs.
  std::optional<std::string> printable() const;
  // Returns nothing unless a simulation could have that name.
  std::optional<std::string> ForWatching(const std::string& simulation) const;
  // How long it takes tells nothing of the right token.
  std::optional<Pass> Check(const std::string& token) const;

 private:
  std::string Sign(const std::string& text) const;

  std::string owner_;
  bool given_;
};

}  // namespace throng::gateway
