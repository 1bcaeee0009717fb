// The entrance on POSIX systems: a Unix socket, on which ssh itself listens.
//
// ssh can leave out the forwards of the user's config only by leaving out those of its command line
// too. So one ssh logs in with none, and a second asks it for ours through a control socket.
#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "client/lib/os/posix/socket_folder.h"
#include "client/lib/os/process.h"
#include "client/lib/ssh/entrance.h"

namespace throng::client {
namespace {

class SocketEntrance : public SshEntrance {
 public:
  explicit SocketEntrance(Address address) : address_(std::move(address)) {}

  std::string target() const override { return "unix:" + socket_; }
  bool takes_one_connection() const override { return false; }

  // Through the user's own master connection, the forward would outlive this ssh.
  std::shared_ptr<SshLogin> StartLogin() override {
    for (const std::string& left_over : {control_, socket_}) std::filesystem::remove(left_over);
    return SshLogin::Start(address_, {"-N", "-S", control_, "-o", "ControlMaster=yes"},
                           os::Process::Kind::kTunnel);
  }

  bool HasLoggedIn(const SshLogin& login) const override {
    return !login.has_ended() && std::filesystem::exists(control_);
  }

  // It reads no config, or it would ask for those forwards as well.
  std::optional<std::string> Join(const std::shared_ptr<SshLogin>& /*login*/) override {
    const std::string forward = fmt::format("{}:127.0.0.1:{}", socket_, address_.port);
    os::Process ssh({"ssh", "-F", "/dev/null", "-S", control_, "-O", "forward", "-L", forward, "--",
                     address_.host},
                    os::Process::Kind::kFilter);
    const std::string complaint = ssh.ReadFirstLine();
    std::optional<std::string> failure = ssh.Wait();
    if (failure && !complaint.empty()) failure = complaint;
    return failure;
  }

 private:
  const Address address_;
  const os::SocketFolder folder_;
  const std::string control_ = folder_.path() / "control";
  const std::string socket_ = folder_.path() / "socket";
};

}  // namespace

std::unique_ptr<SshEntrance> SshEntrance::Open(const Address& address) {
  return std::make_unique<SocketEntrance>(address);
}

}  // namespace throng::client
