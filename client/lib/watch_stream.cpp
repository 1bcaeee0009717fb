#include "client/lib/watch_stream.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

#include "client/lib/connection.h"

namespace throng::client {

// Reads and writes on threads of its own rather than in gRPC's callbacks, so that a handler may
// take the time to decode a frame.
class WatchStream::Call {
 public:
  Call(const Connection& connection, v1::WatchRequest first, Handlers handlers)
      : connection_(connection),
        handlers_(std::move(handlers)),
        outbox_{std::move(first)},
        reader_([this] { Run(); }) {}

  ~Call() {
    Close();
    reader_.join();
  }

  void Send(v1::WatchRequest request) {
    const std::scoped_lock lock(mutex_);
    if (closed_) return;
    outbox_.push_back(std::move(request));
    changed_.notify_one();
  }

 private:
  using Stream = grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>;

  void Run() {
    const std::unique_ptr<Stream> stream = connection_.stub().Watch(&context_);
    std::thread writer([&] { WriteAll(*stream); });
    const std::optional<std::string> handler_error = ReadAll(*stream);
    const bool abandoned = !StopWriting();
    if (handler_error) context_.TryCancel();
    writer.join();
    const grpc::Status status = stream->Finish();
    if (abandoned) return;
    handlers_.on_end(handler_error ? Ending{.reason = *handler_error} : Explain(status));
  }

  // Returns what a handler threw, if that is what stopped it.
  std::optional<std::string> ReadAll(Stream& stream) const {
    try {
      for (v1::WatchResponse response; stream.Read(&response);) handlers_.on_response(response);
    } catch (const std::exception& error) {
      return error.what();
    }
    return std::nullopt;
  }

  void WriteAll(Stream& stream) {
    while (const std::optional<v1::WatchRequest> request = NextRequest()) {
      if (!stream.Write(*request)) return;
    }
  }

  std::optional<v1::WatchRequest> NextRequest() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || !outbox_.empty(); });
    if (closed_) return std::nullopt;
    v1::WatchRequest request = std::move(outbox_.front());
    outbox_.pop_front();
    return request;
  }

  // Returns false if writing had been stopped before.
  bool StopWriting() {
    const std::scoped_lock lock(mutex_);
    changed_.notify_one();
    return !std::exchange(closed_, true);
  }

  void Close() {
    StopWriting();
    context_.TryCancel();
  }

  Ending Explain(const grpc::Status& status) const {
    try {
      connection_.Check(status);
    } catch (const CallError& error) {
      return {.simulation_gone = error.code() == grpc::StatusCode::NOT_FOUND,
              .reason = error.what()};
    }
    return {.reason = "the server ended the stream"};
  }

  const Connection& connection_;
  const Handlers handlers_;
  grpc::ClientContext context_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<v1::WatchRequest> outbox_;
  bool closed_ = false;

  std::thread reader_;  // Last, because it uses all the others from its start.
};

WatchStream::WatchStream(const Connection& connection, const std::string& simulation,
                         const v1::View& view, Handlers handlers) {
  v1::WatchRequest first;
  first.set_name(simulation);
  *first.mutable_view() = view;
  call_ = std::make_unique<Call>(connection, std::move(first), std::move(handlers));
}

WatchStream::~WatchStream() = default;

void WatchStream::Send(v1::WatchRequest request) { call_->Send(std::move(request)); }

}  // namespace throng::client
