#pragma once

#include <cstdint>
#include <functional>
#include <map>

#include "client/gateway/allowance.h"

namespace throng::gateway {

// Holds each role to its number of connections, so that none can crowd out another.
class Seats {
 public:
  using Ticket = std::uint64_t;

  // Seats a stranger, if need be in place of the one who came first. `evict` must call Leave.
  Ticket Take(std::function<void()> evict);
  // Moves a stranger to a seat of that role, and returns whether one was free.
  bool Promote(Ticket ticket, Role role);
  // Does nothing if the ticket has no seat.
  void Leave(Ticket ticket);
  void EvictAll();

 private:
  // In the order of arrival.
  using Row = std::map<Ticket, std::function<void()>>;

  static void EvictFirst(const Row& row);

  std::map<Role, Row> rows_;
  Ticket last_ticket_ = 0;
};

}  // namespace throng::gateway
