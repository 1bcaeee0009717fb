#include "client/viewer/link/link.h"

#include <utility>

#include "client/lib/remote.h"

namespace throng::viewer {
namespace {

constexpr int kFarewellMilliseconds = 1000;

}  // namespace

Link::Link(const Destination& destination, const std::stop_token& stop) {
  client::Endpoint endpoint{
      .address = destination.address, .token = destination.token, .ca_file = destination.ca_file};
  if (destination.is_private()) {
    private_server_ = std::make_unique<client::PrivateServer>();
    endpoint = {.address = private_server_->address()};
  }
  connection_ = std::make_unique<client::Connection>(endpoint, stop);
  if (client::Address::Parse(endpoint.address).scheme != client::Address::Scheme::kSsh) {
    bulk_connection_ = std::make_unique<client::Connection>(endpoint, stop);
  }
  for (QThreadPool& lane : lanes_) lane.setMaxThreadCount(1);
}

Link::~Link() {
  if (!private_server_) lanes_[static_cast<int>(Lane::kControl)].waitForDone(kFarewellMilliseconds);
  stop_.request_stop();
  for (QThreadPool& lane : lanes_) lane.waitForDone();
}

bool Link::IsBeyondRepair() const { return private_server_ || connection_->is_lost(); }

void Link::Enqueue(Lane lane, std::function<void(const client::Remote&)> job) {
  const bool bulky = bulk_connection_ && (lane == Lane::kBulk || lane == Lane::kIdle);
  lanes_[static_cast<int>(lane)].start([this, bulky, job = std::move(job)] {
    job(client::Remote(bulky ? *bulk_connection_ : *connection_, stop_.get_token()));
  });
}

}  // namespace throng::viewer
