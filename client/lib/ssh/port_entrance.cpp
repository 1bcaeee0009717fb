// The entrance on Windows. There ssh can listen only on a port, which any account could use. So
// this process listens instead, and relays one connection of its own to the input and output of
// `ssh -W`.
#include <fmt/format.h>

#include <cstddef>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "client/lib/os/process.h"
#include "client/lib/os/windows/own_port.h"
#include "client/lib/ssh/entrance.h"

namespace throng::client {
namespace {

template <typename Source, typename Sink>
void Pump(const Source& source, const Sink& sink) {
  std::vector<char> buffer(1 << 16);
  while (const std::size_t count = source.Read(buffer)) {
    if (!sink.Write({buffer.data(), count})) return;
  }
}

// Returns when the connection is over, and ssh with it.
void Relay(const os::Socket& socket, const os::Process& ssh, const std::stop_token& stop) {
  const auto end_both = [&] {
    ssh.Kill();
    socket.Cut();
  };
  const std::stop_callback on_stop(stop, end_both);
  const std::jthread answers([&] {
    Pump(ssh, socket);
    socket.EndWriting();
  });
  Pump(socket, ssh);
  end_both();
}

class PortEntrance : public SshEntrance {
 public:
  explicit PortEntrance(Address address) : address_(std::move(address)) {}

  std::string target() const override { return fmt::format("ipv4:127.0.0.1:{}", port_.number()); }
  bool takes_one_connection() const override { return true; }

  std::shared_ptr<SshLogin> StartLogin() override {
    return SshLogin::Start(
        address_,
        {"-W", fmt::format("127.0.0.1:{}", address_.port), "-S", "none", "-o", "LogLevel=VERBOSE"},
        os::Process::Kind::kRelay);
  }

  bool HasLoggedIn(const SshLogin& login) const override { return login.is_authenticated(); }

  std::optional<std::string> Join(const std::shared_ptr<SshLogin>& login) override {
    const std::scoped_lock lock(mutex_);
    unused_ = login;
    return std::nullopt;
  }

 private:
  void Serve(const std::stop_token& stop) {
    while (const std::unique_ptr<os::Socket> socket = port_.Accept(stop)) {
      if (const auto login = TakeLogin()) Relay(*socket, login->process(), stop);
    }
  }

  std::shared_ptr<SshLogin> TakeLogin() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(unused_, nullptr);
  }

  const Address address_;
  const os::OwnPort port_;
  std::mutex mutex_;
  std::shared_ptr<SshLogin> unused_;
  std::jthread server_{[this](const std::stop_token& stop) { Serve(stop); }};
};

}  // namespace

std::unique_ptr<SshEntrance> SshEntrance::Open(const Address& address) {
  return std::make_unique<PortEntrance>(address);
}

}  // namespace throng::client
