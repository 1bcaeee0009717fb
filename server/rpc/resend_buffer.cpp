#include "server/rpc/resend_buffer.h"

#include "server/base/error.h"

namespace throng::rpc {
namespace {

// Readers acknowledge nothing, so a message is remembered for as long as it could lie in the
// buffers of a link. gRPC's flow control lets a stream have about 4 MiB there.
constexpr std::size_t kRememberedBytes = 16 << 20;

}  // namespace

std::string ResendBuffer::Take() {
  std::string message = messages_[sent_++];
  bytes_sent_ += message.size();
  while (sent_ > 0 && (!resumable_ || bytes_sent_ > kRememberedBytes)) {
    bytes_sent_ -= messages_.front().size();
    messages_.pop_front();
    --sent_;
    ++forgotten_;
  }
  return message;
}

void ResendBuffer::Rewind(std::uint64_t received) {
  if (received > forgotten_ + sent_) {
    throw Invalid("{0}_received is {1}, but only {2} {0} were sent", noun_, received,
                  forgotten_ + sent_);
  }
  if (received < forgotten_) {
    throw Error(Error::Code::kPrecondition,
                "{0}_received is {1}, but the server no longer has its first {2} {0}", noun_,
                received, forgotten_);
  }
  messages_.erase(messages_.begin(),
                  messages_.begin() + static_cast<std::ptrdiff_t>(received - forgotten_));
  forgotten_ = received;
  sent_ = bytes_sent_ = 0;
}

void ResendBuffer::Clear() {
  messages_.clear();
  sent_ = bytes_sent_ = 0;
}

}  // namespace throng::rpc
