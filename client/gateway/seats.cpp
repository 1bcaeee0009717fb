#include "client/gateway/seats.h"

#include <utility>

namespace throng::gateway {

Seats::Ticket Seats::Take(std::function<void()> evict) {
  Row& strangers = rows_[Role::kStranger];
  if (strangers.size() == AllowanceOf(Role::kStranger).connections) EvictFirst(strangers);
  strangers.emplace(++last_ticket_, std::move(evict));
  return last_ticket_;
}

bool Seats::Promote(Ticket ticket, Role role) {
  Row& row = rows_[role];
  return row.size() < AllowanceOf(role).connections &&
         row.insert(rows_[Role::kStranger].extract(ticket)).inserted;
}

void Seats::Leave(Ticket ticket) {
  for (auto& [role, row] : rows_) row.erase(ticket);
}

void Seats::EvictAll() {
  for (const auto& [role, row] : rows_) {
    while (!row.empty()) EvictFirst(row);
  }
}

void Seats::EvictFirst(const Row& row) {
  // A copy, since leaving destroys the original.
  const std::function<void()> evict = row.begin()->second;
  evict();
}

}  // namespace throng::gateway
