// Whose a connection is, and which accounts are served. tests/ops has real strangers.

#include "server/access/accounts.h"

#include <gmock/gmock.h>
#include <grp.h>
#include <pwd.h>
#include <sys/socket.h>

#include "server/access/socket_owner.h"
#include "server/base/error.h"

namespace throng::test {
namespace {

using rpc::SocketAddress;
using testing::HasSubstr;

constexpr uid_t kOwner = 54321;

TEST(Accounts, TheOwnerAndRootAreServedAndNobodyElse) {
  const rpc::Accounts accounts("", kOwner);
  EXPECT_EQ(accounts.WhyRefused(kOwner), "");
  EXPECT_EQ(accounts.WhyRefused(0), "");
  EXPECT_THAT(accounts.WhyRefused(kOwner + 1), HasSubstr("does not serve '54322'"));
  EXPECT_THAT(accounts.WhyRefused(std::nullopt), HasSubstr("cannot tell whose"));
}

TEST(Accounts, AGroupAddsItsMembers) {
  const passwd member = *getpwnam("nobody");
  const rpc::Accounts accounts(getgrgid(member.pw_gid)->gr_name, kOwner);
  EXPECT_EQ(accounts.WhyRefused(member.pw_uid), "");
  EXPECT_EQ(accounts.WhyRefused(kOwner), "");
  EXPECT_THAT(accounts.WhyRefused(getpwnam("daemon")->pw_uid), HasSubstr("'daemon' is not in"));
  EXPECT_THAT(accounts.WhyRefused(kOwner + 1), HasSubstr("'54322' is not in"));
  EXPECT_THROW(rpc::Accounts("no-such-group"), Error);
}

class Socket {
 public:
  explicit Socket(const std::string& peer)
      : descriptor_(socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in6 name{.sin6_family = AF_INET6, .sin6_addr = rpc::ParsePeer(peer).value().host};
    socklen_t size = sizeof name;
    bound = bind(descriptor_, reinterpret_cast<sockaddr*>(&name), size) == 0;
    getsockname(descriptor_, reinterpret_cast<sockaddr*>(&name), &size);
    address = {name.sin6_addr, ntohs(name.sin6_port)};
  }
  ~Socket() { close(descriptor_); }

  bool ConnectTo(const Socket& server) const {
    const sockaddr_in6 name{.sin6_family = AF_INET6,
                            .sin6_port = htons(server.address.port),
                            .sin6_addr = server.address.host};
    return listen(server.descriptor_, 1) == 0 &&
           connect(descriptor_, reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0;
  }

  bool bound = false;
  SocketAddress address;

 private:
  int descriptor_;
};

TEST(SocketOwner, OnlyAnOpenConnectionHasOne) {
  for (const char* host : {"ipv4:127.0.0.1:0", "ipv6:%5B::1%5D:0", "ipv6:[::1]:0"}) {
    const Socket server(host);
    // Some containers have no IPv6.
    if (!server.bound) continue;
    for (const auto find : {rpc::SocketOwner, rpc::SocketOwnerInProc}) {
      std::optional<Socket> client(host);
      const SocketAddress from = client->address;
      ASSERT_TRUE(client->ConnectTo(server));
      // A listing of /proc can skip a line while other sockets come and go.
      EXPECT_EQ(find(from, server.address).value_or(find(from, server.address).value_or(-1)),
                geteuid())
          << host;
      // The kernel would answer with the listener, which no connection from here has reached.
      EXPECT_EQ(find(server.address, Socket(host).address), std::nullopt) << host;
      client.reset();
      EXPECT_EQ(find(from, server.address), std::nullopt) << host;
    }
  }
  EXPECT_FALSE(rpc::ParsePeer("unix:/run/socket"));
}

}  // namespace
}  // namespace throng::test
