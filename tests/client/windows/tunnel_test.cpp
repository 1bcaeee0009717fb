#include "client/lib/ssh/tunnel.h"

#include <gtest/gtest.h>

#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <thread>

#include "client/lib/os/process.h"
#include "client/lib/os/programs.h"
#include "tests/client/in_empty_folder.h"
#include "tests/client/windows/call_port.h"

namespace throng::client {
namespace {

class TunnelTest : public InEmptyFolder {
 protected:
  TunnelTest() {
    std::filesystem::copy_file(os::FindSibling("client_test_ssh").value(), "ssh.exe");
    PutFirstOnPath(folder());
  }

  static void AwaitEnd(const SshTunnel& tunnel) {
    while (!tunnel.has_ended()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }

  Address box_ = {.host = "box", .port = 7464, .user = "ada", .ssh_port = 2222};
};

TEST_F(TunnelTest, ItCarriesBytesAndEndsWithAConnectionOpen) {
  std::optional<SshTunnel> tunnel(std::in_place, box_, std::stop_token());
  EXPECT_TRUE(Slurp("ssh.txt").starts_with("-W 127.0.0.1:7464 "));
  EXPECT_TRUE(Slurp("ssh.txt").ends_with(" -p 2222 -- ada@box "));
  const auto connection = CallPort(tunnel->entrance().target());
  for (int round = 0; round < 100; ++round) {
    ASSERT_TRUE(Exchange(*connection, EveryByte(100)) == EveryByte(100));
  }
  tunnel.reset();
  EXPECT_EQ(Exchange(*connection, "hello"), "");
}

TEST_F(TunnelTest, AnotherProcessGetsNothingAndSpoilsNothing) {
  const SshTunnel tunnel(box_, {});
  const std::string target = tunnel.entrance().target();
  const os::Process other({"ssh", "--call", target}, os::Process::Kind::kFilter);
  EXPECT_EQ(other.ReadFirstLine(), "answer: ");
  EXPECT_EQ(Exchange(*CallPort(target), "hello"), "hello");
}

TEST_F(TunnelTest, ALoginEndsWithItsConnectionAndTheNextHasTheSameEntrance) {
  SshTunnel tunnel(box_, {});
  const std::string target = tunnel.entrance().target();
  EXPECT_EQ(Exchange(*CallPort(target), "first"), "first");
  AwaitEnd(tunnel);
  EXPECT_EQ(Exchange(*CallPort(target), "between"), "");
  tunnel.LogIn({});
  EXPECT_EQ(Exchange(*CallPort(target), "second"), "second");
}

TEST_F(TunnelTest, ARefusedLoginHasItsReason) {
  box_.user = "stranger";
  EXPECT_EQ(MessageOf<std::runtime_error>([&] { SshTunnel(box_, {}); }),
            "ssh to box failed: Permission denied (publickey).");
}

TEST_F(TunnelTest, AMissingServerHasItsReason) {
  const SshTunnel tunnel({.host = "idle", .port = 7464}, {});
  EXPECT_EQ(Exchange(*CallPort(tunnel.entrance().target()), "hello"), "");
  AwaitEnd(tunnel);
  EXPECT_EQ(tunnel.Complaint(), "channel 0: open failed: connect failed: Connection refused");
}

}  // namespace
}  // namespace throng::client
