#include "server/stream/command_marks.h"

namespace throng::stream {
namespace {

// A client that takes no frames could otherwise pile them up. Dropping one only delays its mark.
constexpr std::size_t kMostWaiting = 256;

}  // namespace

void CommandMarks::Add(std::uint64_t id, std::uint64_t version) {
  if (id == 0) return;
  if (waiting_.size() == kMostWaiting) waiting_.pop_front();
  waiting_.push_back({id, version});
}

void CommandMarks::Stepped(std::uint64_t version) {
  for (Mark& mark : waiting_) {
    if (mark.version == kAfterStep) mark.version = version;
  }
}

void CommandMarks::Renumber(std::uint64_t version) {
  for (Mark& mark : waiting_) {
    if (mark.version != kAfterStep) mark.version = version;
  }
}

std::uint64_t CommandMarks::ShownBy(std::uint64_t version) {
  for (; !waiting_.empty() && waiting_.front().version <= version; waiting_.pop_front()) {
    shown_ = waiting_.front().id;
  }
  return shown_;
}

}  // namespace throng::stream
