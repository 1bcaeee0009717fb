#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/lib/address/address.h"
#include "client/lib/ssh/login.h"

namespace throng::client {

// The end of a tunnel on this machine, which no other account can use.
class SshEntrance {
 public:
  // Of the kind that this system's ssh allows. Throws std::system_error.
  static std::unique_ptr<SshEntrance> Open(const Address& address);

  virtual ~SshEntrance() = default;

  // Where it is, in gRPC's words.
  virtual std::string target() const = 0;
  // Whether a login carries only one connection, and ends with that.
  virtual bool takes_one_connection() const = 0;

  virtual std::shared_ptr<SshLogin> StartLogin() = 0;
  virtual bool HasLoggedIn(const SshLogin& login) const = 0;
  // Then leads connections into it. Returns why that failed, if it did.
  virtual std::optional<std::string> Join(const std::shared_ptr<SshLogin>& login) = 0;
};

}  // namespace throng::client
