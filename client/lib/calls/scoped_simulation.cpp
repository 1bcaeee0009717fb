#include "client/lib/calls/scoped_simulation.h"

#include <chrono>
#include <utility>

#include "client/lib/calls/periodic_task.h"

namespace throng::client {
namespace {

// Several renewals in a row may be late or lost before the lease runs out.
constexpr int kRenewalsPerLease = 5;
constexpr std::chrono::seconds kDeleteTimeout(10);

}  // namespace

// Creation ignores stop requests: a cancelled call might still create a simulation, and nobody
// would know to delete it.
ScopedSimulation::ScopedSimulation(const Remote& remote, const v1::CreateSimulationRequest& request)
    : ScopedSimulation(remote,
                       remote.connection().Call(&Stub::CreateSimulation, request).simulation(),
                       {request.lease_seconds(), request.keep_after_lease()}) {}

ScopedSimulation::ScopedSimulation(const Remote& remote, v1::Simulation created, Lease lease)
    : connection_(remote.connection()), initial_(std::move(created)), lease_(lease) {
  if (lease.seconds == 0) return;
  const std::chrono::duration<double> pause(lease.seconds / kRenewalsPerLease);
  renewer_ = RepeatEvery(pause, [this](const std::stop_token& stop) { Renew(stop); });
}

ScopedSimulation::~ScopedSimulation() {
  if (kept_) return;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kDeleteTimeout);
  v1::DeleteSimulationResponse response;
  connection_.stub().DeleteSimulation(&context, Named<v1::DeleteSimulationRequest>(name()),
                                      &response);
}

bool ScopedSimulation::TakeLapse() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(lapsed_, false) || IsOverdue();
}

// A failure that matters shows in the owner's next call.
void ScopedSimulation::Renew(const std::stop_token& stop) {
  const Clock::time_point asked = Clock::now();
  CallContext context(stop);
  v1::RenewLeaseResponse response;
  const auto request = Named<v1::RenewLeaseRequest>(name());
  if (!connection_.stub().RenewLease(&context, request, &response).ok()) return;
  const std::scoped_lock lock(mutex_);
  lapsed_ = lapsed_ || IsOverdue();
  renewed_ = asked;
}

// With a margin of one renewal, because the server counts by its own clock.
bool ScopedSimulation::IsOverdue() const {
  const std::chrono::duration<double> age = Clock::now() - renewed_;
  return lease_.seconds > 0 && age.count() > lease_.seconds - lease_.seconds / kRenewalsPerLease;
}

}  // namespace throng::client
