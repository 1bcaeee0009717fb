// The server's share in pacing downloads. tests/python has whole transfers over a slow link.

#include "server/rpc/chunk_sizer.h"

#include <netinet/tcp.h>

#include "server/access/socket_owner.h"
#include "tests/server/api/api.h"

namespace throng::test {
namespace {

using rpc::ChunkSizer;

// The largest of 20 chunks, after 20 others, when each takes a round trip and its time on the wire.
double SettledBytes(ChunkSizer& pace, double bytes_per_second, double round_trip) {
  static Clock::time_point now;
  std::size_t largest = 0;
  for (int chunk = 0; chunk < 40; ++chunk) {
    const std::size_t bytes = pace.Next(now);
    if (chunk >= 20) largest = std::max(largest, bytes);
    now = After(now, Seconds(round_trip + static_cast<double>(bytes) / bytes_per_second));
  }
  return static_cast<double>(largest);
}

TEST(ChunkSizer, ChunksFillAFarLinkAndShrinkWhenItSlows) {
  constexpr double kTenMegabits = 1.25e6;
  ChunkSizer pace;
  EXPECT_EQ(SettledBytes(pace, 100 * kTenMegabits, 0.2), ChunkSizer::kMostBytes);
  EXPECT_LT(SettledBytes(pace, kTenMegabits, 0.2) / kTenMegabits, 0.11);
}

TEST_F(Api, EveryConnectionKeepsLittleUnsentDataInTheKernel) {
  Create("a");
  const std::uint16_t port = rpc::AddressesOf(server_->address()).at(0).port;
  int connections = 0;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int descriptor = std::stoi(entry.path().filename());
    sockaddr_in6 name{};
    socklen_t size = sizeof name;
    auto* const generic = reinterpret_cast<sockaddr*>(&name);
    if (getsockname(descriptor, generic, &size) != 0 || ntohs(name.sin6_port) != port) continue;
    if (getpeername(descriptor, generic, &size) != 0) continue;
    int unsent = 0;
    size = sizeof unsent;
    getsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent, &size);
    EXPECT_THAT(unsent, testing::AllOf(testing::Gt(0), testing::Le(64 << 10)));
    ++connections;
  }
  EXPECT_EQ(connections, 1);
}

}  // namespace
}  // namespace throng::test
