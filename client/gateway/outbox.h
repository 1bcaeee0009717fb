#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "throng/v1/relay.pb.h"

namespace throng::gateway {

// The messages that wait to be written to one socket, in order.
class Outbox {
 public:
  struct Letter {
    std::uint32_t call = 0;
    std::string bytes;
    std::function<void()> on_written;
  };

  explicit Outbox(std::function<void()> on_letter) : on_letter_(std::move(on_letter)) {}

  std::size_t size() const { return letters_.size(); }

  void Send(const v1::RelayResponse& response, std::function<void()> on_written = [] {}) {
    letters_.push_back({response.call(), response.SerializeAsString(), std::move(on_written)});
    on_letter_();
  }

  void Withdraw(std::uint32_t call) {
    std::erase_if(letters_, [call](const Letter& letter) { return letter.call == call; });
  }

  std::optional<Letter> Take() {
    if (letters_.empty()) return std::nullopt;
    Letter letter = std::move(letters_.front());
    letters_.pop_front();
    return letter;
  }

 private:
  std::function<void()> on_letter_;
  std::deque<Letter> letters_;
};

}  // namespace throng::gateway
