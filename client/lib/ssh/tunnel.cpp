#include "client/lib/ssh/tunnel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "client/lib/os/programs.h"

namespace throng::client {
namespace {

constexpr std::chrono::milliseconds kPollPause(20);

}  // namespace

SshTunnel::SshTunnel(const Address& address, const std::stop_token& stop)
    : host_(address.host), entrance_(SshEntrance::Open(address)) {
  if (!os::FindOnPath("ssh")) throw std::runtime_error("ssh:// needs the program ssh on PATH");
  LogIn(stop);
}

SshTunnel::~SshTunnel() {
  // It may still be writing to ssh.
  entrance_.reset();
  login_->process().Wait();
}

void SshTunnel::LogIn(const std::stop_token& stop) {
  const std::shared_ptr<SshLogin> fresh = entrance_->StartLogin();
  while (!entrance_->HasLoggedIn(*fresh) && !fresh->has_ended() && !stop.stop_requested()) {
    std::this_thread::sleep_for(kPollPause);
  }
  std::optional<std::string> refusal;
  if (entrance_->HasLoggedIn(*fresh) && !stop.stop_requested()) {
    refusal = entrance_->Join(fresh);
    if (!refusal) {
      const std::scoped_lock lock(mutex_);
      login_ = fresh;
      return;
    }
  }
  const std::string ending = fresh->process().Wait().value_or("it ended at once");
  if (stop.stop_requested()) throw std::runtime_error("interrupted");
  std::vector<std::string> reasons = fresh->Complaints();
  if (refusal) reasons.push_back(*refusal);
  if (reasons.empty()) reasons.push_back(ending);
  throw std::runtime_error(fmt::format("ssh to {} failed: {}", host_, fmt::join(reasons, " / ")));
}

std::string SshTunnel::Complaint() const {
  const std::vector<std::string> lines = login()->Complaints();
  return lines.empty() ? "" : lines.back();
}

std::shared_ptr<SshLogin> SshTunnel::login() const {
  const std::scoped_lock lock(mutex_);
  return login_;
}

}  // namespace throng::client
