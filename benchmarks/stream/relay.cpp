#include "benchmarks/stream/relay.h"

#include <netinet/tcp.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <system_error>
#include <utility>

#include "client/lib/stream/mailbox.h"

namespace throng::bench {
namespace {

using Clock = std::chrono::steady_clock;

// The rate counts TCP's and IP's headers, as a real link's does.
constexpr double kSegmentBytes = 1448;
constexpr double kHeaderBytes = 52;
constexpr std::size_t kBurstBytes = 4 * kSegmentBytes;

}  // namespace

// One direction: a queue that is served at the rate, and then a delay.
class Relay::Lane {
 public:
  Lane(const std::atomic<double>& megabits, Clock::duration delay)
      : shaper_([this, &megabits, delay] { Shape(megabits, delay); }),
        writer_([this] { Write(); }) {}

  ~Lane() {
    queue_.Close();
    wire_.Close();
  }

  // Returns when the source ends.
  void Carry(const std::shared_ptr<Socket>& source, const std::shared_ptr<Socket>& sink) {
    for (ssize_t size = 1; size > 0;) {
      std::string bytes(kBurstBytes, '\0');
      size = recv(source->get(), bytes.data(), bytes.size(), 0);
      bytes.resize(std::max<ssize_t>(size, 0));
      queue_.Put({sink, std::move(bytes), Clock::now()});
    }
  }

 private:
  struct Burst {
    std::shared_ptr<Socket> sink;
    // Empty at the end of a connection.
    std::string bytes;
    Clock::time_point time;
  };

  void Shape(const std::atomic<double>& megabits, Clock::duration delay) {
    Clock::time_point free;
    while (std::optional<Burst> burst = queue_.Take()) {
      std::this_thread::sleep_until(free);
      const auto bytes = static_cast<double>(burst->bytes.size());
      const double bits = 8 * (bytes + kHeaderBytes * std::ceil(bytes / kSegmentBytes));
      free = std::max(free, burst->time) +
             std::chrono::nanoseconds(std::lround(1e3 * bits / megabits));
      burst->time = free + delay;
      wire_.Put(std::move(*burst));
    }
  }

  void Write() {
    while (const std::optional<Burst> burst = wire_.Take()) {
      std::this_thread::sleep_until(burst->time);
      if (burst->bytes.empty()) shutdown(burst->sink->get(), SHUT_RDWR);
      SendAll(*burst->sink, burst->bytes);
    }
  }

  client::Mailbox<Burst> queue_;
  client::Mailbox<Burst> wire_;
  std::jthread shaper_;
  std::jthread writer_;
};

Relay::Relay(const std::string& target, double megabits, std::chrono::milliseconds round_trip)
    : target_port_(std::stoi(target.substr(target.rfind(':') + 1))),
      megabits_(megabits),
      listener_(socket(AF_INET, SOCK_STREAM, 0)),
      up_(std::make_unique<Lane>(megabits_, Clock::duration(round_trip) / 2)),
      down_(std::make_unique<Lane>(megabits_, Clock::duration(round_trip) / 2)) {
  sockaddr_in address = LoopbackAddress(0);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_.get(), generic, size) != 0 || listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "the relay cannot listen");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(address.sin_port));
  acceptor_ = std::thread([this] { AcceptAll(); });
}

Relay::~Relay() {
  shutdown(listener_.get(), SHUT_RDWR);
  acceptor_.join();
  for (const auto& connection : sockets_) shutdown(connection->get(), SHUT_RDWR);
}

void Relay::AcceptAll() {
  for (int accepted = 0; (accepted = accept(listener_.get(), nullptr, nullptr)) >= 0;) {
    const auto client = std::make_shared<Socket>(accepted);
    std::optional<Socket> dialled = Dial(target_port_);
    if (!dialled) continue;
    const auto server = std::make_shared<Socket>(std::move(*dialled));
    for (const auto& connection : {client, server}) {
      const int on = 1;
      setsockopt(connection->get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      sockets_.push_back(connection);
    }
    readers_.emplace_back([=, this] { up_->Carry(client, server); });
    readers_.emplace_back([=, this] { down_->Carry(server, client); });
  }
}

}  // namespace throng::bench
