#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>

namespace throng::rpc {

// Serialised messages on their way to a reader, who may come back after a lost link.
class ResendBuffer {
 public:
  // Errors call the messages `noun`, such as "rows". Unless it is `resumable`, it forgets each as
  // soon as that is sent.
  ResendBuffer(std::string noun, bool resumable) : noun_(std::move(noun)), resumable_(resumable) {}

  void Add(std::string message) { messages_.push_back(std::move(message)); }
  std::size_t unsent() const { return messages_.size() - sent_; }
  // The next of those, which then counts as sent.
  std::string Take();
  // Counts all but the first so many as unsent. Throws Error if it cannot.
  void Rewind(std::uint64_t received);
  void Clear();

 private:
  std::string noun_;
  bool resumable_;
  // Those that were sent come first.
  std::deque<std::string> messages_;
  std::uint64_t forgotten_ = 0;
  std::size_t sent_ = 0;
  std::size_t bytes_sent_ = 0;
};

}  // namespace throng::rpc
