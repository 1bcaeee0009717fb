#include "client/gateway/call.h"

#include <grpcpp/channel.h>

#include <chrono>
#include <utility>
#include <vector>

namespace throng::gateway {
namespace {

constexpr const char* kAdviceKey = "throng-advice-bin";
constexpr std::chrono::milliseconds kTimeToReconnect(500);

std::string TakeBytes(grpc::ByteBuffer& buffer) {
  std::string bytes;
  bytes.reserve(buffer.Length());
  if (std::vector<grpc::Slice> slices; buffer.Dump(&slices).ok()) {
    for (const grpc::Slice& slice : slices) {
      bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    }
  }
  buffer.Clear();
  return bytes;
}

}  // namespace

Call::Call(std::shared_ptr<const client::Connection> connection, client::Window window,
           std::string path, CallQueue& queue, Listener listener)
    : connection_(std::move(connection)),
      channel_(connection_->channel(window)),
      path_(std::move(path)),
      queue_(queue),
      listener_(std::move(listener)) {}

void Call::Start() {
  if (channel_->GetState(/*try_to_connect=*/false) != GRPC_CHANNEL_TRANSIENT_FAILURE) {
    return Open(true);
  }
  // gRPC would fail the call for its last attempt's sake, though the server may be back.
  grpc::experimental::ChannelResetConnectionBackoff(channel_.get());
  channel_->NotifyOnStateChange(GRPC_CHANNEL_TRANSIENT_FAILURE,
                                std::chrono::system_clock::now() + kTimeToReconnect,
                                queue_.completions(), Then(&Call::Open));
}

void Call::Write(const std::string& request, bool confirm) {
  if (writes_ended_) return;
  const grpc::Slice slice(request);
  requests_.push_back({grpc::ByteBuffer(&slice, 1), confirm});
  queued_bytes_ += request.size();
  WriteNext();
}

void Call::EndWrites() {
  writes_ended_ = true;
  WriteNext();
}

void Call::AddCredit(std::uint32_t credit) {
  credit_ += credit;
  ReadNext();
}

void Call::Cancel() {
  cancelled_ = true;
  context_.TryCancel();
  requests_.clear();
}

void* Call::Then(void (Call::*next)(bool)) {
  return queue_.Tag([self = shared_from_this(), next](bool ok) {
    if (!self->cancelled_) std::invoke(next, self, ok);
  });
}

// Here and in the next, a failure shows as soon as the call is read.
void Call::Open(bool /*ok*/) {
  stream_ = grpc::GenericStub(channel_).PrepareCall(&context_, path_, queue_.completions());
  stream_->StartCall(Then(&Call::OnOpened));
}

void Call::OnOpened(bool ok) {
  may_write_ = ok;
  may_read_ = true;
  WriteNext();
  ReadNext();
}

void Call::WriteNext() {
  if (!may_write_ || (requests_.empty() && !writes_ended_)) return;
  may_write_ = false;
  if (requests_.empty())
    return stream_->WritesDone(queue_.Tag([self = shared_from_this()](bool) {}));
  stream_->Write(requests_.front().bytes, Then(&Call::OnWritten));
}

void Call::OnWritten(bool ok) {
  // The call has ended, and a read will tell how.
  if (!ok) return;
  const bool confirm = requests_.front().confirm;
  queued_bytes_ -= requests_.front().bytes.Length();
  requests_.pop_front();
  may_write_ = true;
  WriteNext();
  if (confirm) listener_.on_taken();
}

void Call::ReadNext() {
  if (!may_read_ || credit_ == 0 || cancelled_) return;
  may_read_ = false;
  --credit_;
  stream_->Read(&response_, Then(&Call::OnRead));
}

void Call::OnRead(bool ok) {
  if (!ok) return stream_->Finish(&status_, Then(&Call::OnFinished));
  connection_->NoteAnswer();
  listener_.on_response(TakeBytes(response_), [self = shared_from_this()] {
    self->may_read_ = true;
    self->ReadNext();
  });
}

void Call::OnFinished(bool /*ok*/) {
  const auto& trailers = context_.GetServerTrailingMetadata();
  if (const auto advice = trailers.find(kAdviceKey); advice != trailers.end()) {
    ending_.set_advice(advice->second.data(), advice->second.size());
  }
  if (status_.ok()) return listener_.on_end(ending_);
  queue_.Offload([this] { Explain(); },
                 [self = shared_from_this()] {
                   if (!self->cancelled_) self->listener_.on_end(self->ending_);
                 });
}

// It may ask the server for its version.
void Call::Explain() {
  try {
    connection_->Check(status_);
  } catch (const client::CallError& error) {
    // Only a server that is shutting down cancels a call whose end is still wanted.
    ending_.set_code(error.code() == grpc::CANCELLED ? grpc::UNAVAILABLE : error.code());
    ending_.set_reason(error.what());
  }
}

}  // namespace throng::gateway
