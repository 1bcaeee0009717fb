#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "benchmarks/stream/loopback.h"

namespace throng::bench {

// A slow link on loopback. All connections through it share one queue in each direction, which is
// first in, first out and never drops: the worst kind of router for a live stream.
class Relay {
 public:
  // The target is 127.0.0.1:PORT.
  Relay(const std::string& target, double megabits, std::chrono::milliseconds round_trip);
  ~Relay();

  const std::string& address() const { return address_; }
  // It applies to what is already queued too.
  void SetRate(double megabits) { megabits_ = megabits; }

 private:
  class Lane;

  void AcceptAll();

  std::uint16_t target_port_;
  std::atomic<double> megabits_;
  Socket listener_;
  std::string address_;
  std::unique_ptr<Lane> up_;
  std::unique_ptr<Lane> down_;
  std::vector<std::shared_ptr<Socket>> sockets_;
  std::vector<std::jthread> readers_;
  std::thread acceptor_;
};

}  // namespace throng::bench
