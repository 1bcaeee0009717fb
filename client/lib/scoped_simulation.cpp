#include "client/lib/scoped_simulation.h"

#include <chrono>
#include <utility>

#include "client/lib/periodic_task.h"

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
                       request.lease_seconds()) {}

ScopedSimulation::ScopedSimulation(const Remote& remote, v1::Simulation created,
                                   double lease_seconds)
    : connection_(remote.connection()), initial_(std::move(created)) {
  if (lease_seconds == 0) return;
  const std::chrono::duration<double> pause(lease_seconds / kRenewalsPerLease);
  renewer_ = RepeatEvery(pause, [this](const std::stop_token& stop) {
    // A failure that matters shows in the owner's next call.
    CallContext context(stop);
    v1::RenewLeaseResponse response;
    connection_.stub().RenewLease(&context, Named<v1::RenewLeaseRequest>(name()), &response);
  });
}

ScopedSimulation::~ScopedSimulation() {
  if (kept_) return;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kDeleteTimeout);
  v1::DeleteSimulationResponse response;
  connection_.stub().DeleteSimulation(&context, Named<v1::DeleteSimulationRequest>(name()),
                                      &response);
}

}  // namespace throng::client
