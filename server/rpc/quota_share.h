#pragma once

#include <atomic>
#include <cstdint>

namespace throng::rpc {

// A share of something that all calls draw on. It is given back when it is destroyed.
class QuotaShare {
 public:
  explicit QuotaShare(std::atomic<std::uint64_t>& in_use) : in_use_(in_use) {}
  ~QuotaShare() { in_use_ -= held_; }
  QuotaShare(const QuotaShare&) = delete;
  QuotaShare& operator=(const QuotaShare&) = delete;

  // Returns false, and takes nothing, if all claims together would pass the limit.
  bool Grow(std::uint64_t amount, std::uint64_t limit) {
    for (std::uint64_t seen = in_use_; seen + amount <= limit;) {
      if (in_use_.compare_exchange_weak(seen, seen + amount)) {
        held_ += amount;
        return true;
      }
    }
    return false;
  }

  std::uint64_t held() const { return held_; }

 private:
  std::atomic<std::uint64_t>& in_use_;
  std::uint64_t held_ = 0;
};

}  // namespace throng::rpc
