#include "client/lib/stream/watch_stream.h"

#include <atomic>
#include <chrono>
#include <optional>
#include <utility>

#include "client/lib/connection.h"
#include "client/lib/stream/mailbox.h"

namespace throng::client {
namespace {

using Clock = std::chrono::steady_clock;

// For a server that is reachable and turns calls away. Otherwise the channel's backoff sets the
// pace.
constexpr std::chrono::milliseconds kRedialDelay(100);

// A server that is shutting down cancels the calls that it has no time to answer.
bool IsOutage(const grpc::Status& status) {
  return status.error_code() == grpc::StatusCode::UNAVAILABLE ||
         status.error_code() == grpc::StatusCode::CANCELLED;
}

WatchStream::Ending Explain(const Connection& connection, const grpc::Status& status) {
  try {
    connection.Check(status);
  } catch (const CallError& error) {
    return {.simulation_gone = error.code() == grpc::StatusCode::NOT_FOUND,
            .call_missing = error.code() == grpc::StatusCode::UNIMPLEMENTED,
            .reason = error.what()};
  }
  return {.reason = "the server ended the stream"};
}

}  // namespace

// One Watch call. It reads, writes and decodes on threads of its own, so that the time at which a
// frame arrives says something about the link alone.
class WatchStream::Call {
 public:
  Call(const Handlers& handlers, const v1::WatchRequest& opening) : handlers_(handlers) {
    outbox_.Put(opening);
  }

  // A call that fails at once leaves no thread to drive the handshake, which then takes many
  // seconds.
  void WaitForServer() {
    context_.set_wait_for_ready(true);
    redialled_ = true;
  }
  bool waiting() const { return redialled_ && !answered_; }

  Clock::time_point opened() const { return opened_; }
  void Send(v1::WatchRequest request) { outbox_.Put(std::move(request)); }
  void Cancel() { context_.TryCancel(); }

  // Returns when the call is over.
  grpc::Status Run(const Connection& connection) {
    const auto stream = connection.watch_stub().Watch(&context_);
    std::thread writer([&] { WriteAll(*stream); });
    std::optional<std::string> decoding_error;
    std::thread decoder([&] { decoding_error = Guarded([&] { DecodeAll(); }); });
    const std::optional<std::string> reading_error = Guarded([&] { ReadAll(*stream); });
    outbox_.Close();
    frames_.Close();
    writer.join();
    decoder.join();
    grpc::Status status = stream->Finish();
    if (reading_error) return {grpc::StatusCode::ABORTED, *reading_error};
    if (decoding_error) return {grpc::StatusCode::ABORTED, *decoding_error};
    return status;
  }

 private:
  using Stream = grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>;

  struct Arrival {
    v1::Frame message;
    Clock::time_point time;
  };

  // If the work throws, ends the call and returns why.
  std::optional<std::string> Guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& error) {
      Cancel();
      return error.what();
    }
    return std::nullopt;
  }

  void ReadAll(Stream& stream) {
    for (v1::WatchResponse response; stream.Read(&response);) {
      answered_ = true;
      if (response.has_frame() && handlers_.on_picture) {
        frames_.Put({std::move(*response.mutable_frame()), Clock::now()});
      } else if (handlers_.on_response) {
        handlers_.on_response(response);
      }
    }
  }

  void WriteAll(Stream& stream) {
    while (const std::optional<v1::WatchRequest> request = outbox_.Take()) {
      if (!stream.Write(*request)) return;
    }
  }

  void DecodeAll() {
    FrameDecoder decoder;
    while (const std::optional<Arrival> arrival = frames_.Take()) {
      if (std::optional<Picture> picture = decoder.Add(arrival->message)) {
        picture->arrived = arrival->time;
        handlers_.on_picture(std::move(*picture));
      }
    }
  }

  const Handlers& handlers_;
  const Clock::time_point opened_ = Clock::now();
  grpc::ClientContext context_;
  Mailbox<v1::WatchRequest> outbox_;
  Mailbox<Arrival> frames_;
  bool redialled_ = false;
  std::atomic<bool> answered_ = false;
};

WatchStream::WatchStream(const Connection& connection, const std::string& simulation,
                         const v1::View& view, Handlers handlers)
    : connection_(connection), handlers_(std::move(handlers)) {
  opening_.set_name(simulation);
  *opening_.mutable_view() = view;
  call_ = std::make_unique<Call>(handlers_, opening_);
  thread_ = std::thread([this] { Run(); });
}

WatchStream::~WatchStream() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    call_->Cancel();
  }
  closing_.notify_one();
  thread_.join();
}

void WatchStream::Send(v1::WatchRequest request) {
  const std::scoped_lock lock(mutex_);
  if (request.has_view()) *opening_.mutable_view() = request.view();
  if (call_->waiting()) request.clear_command();
  call_->Send(std::move(request));
}

void WatchStream::Acknowledge(const Picture& picture) {
  v1::WatchRequest request;
  request.set_ack(picture.frame.sequence());
  request.set_decode_milliseconds(picture.decode_time.count());
  request.set_held_milliseconds(
      std::chrono::duration<double, std::milli>(Clock::now() - picture.arrived).count());
  const std::scoped_lock lock(mutex_);
  // Each call counts its frames afresh.
  if (picture.arrived >= call_->opened()) call_->Send(std::move(request));
}

void WatchStream::Run() {
  do {
    const grpc::Status status = call_->Run(connection_);
    if (const std::scoped_lock lock(mutex_); closed_) return;
    const Ending ending = Explain(connection_, status);
    if (!IsOutage(status) || !handlers_.on_outage) {
      if (handlers_.on_end) handlers_.on_end(ending);
      return;
    }
    if (!call_->waiting()) handlers_.on_outage(ending.reason);
  } while (Redial());
}

bool WatchStream::Redial() {
  std::unique_lock lock(mutex_);
  if (closing_.wait_for(lock, kRedialDelay, [this] { return closed_; })) return false;
  call_ = std::make_unique<Call>(handlers_, opening_);
  call_->WaitForServer();
  return true;
}

}  // namespace throng::client
