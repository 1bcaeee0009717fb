#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "server/rpc/chunk_sizer.h"
#include "server/rpc/outbox.h"

namespace throng::rpc {

// Sends a run of items, making each chunk only when the one before has gone.
template <typename Response>
class Download : public WriteOutbox<Response> {
 public:
  using MakeChunk = std::function<Response(std::size_t first, std::size_t count)>;

  static std::shared_ptr<Download> Open() {
    return WriteOutbox<Response>::template Open<Download>();
  }

  // Tells the client that it may step on, since what it asked for has been taken.
  void Acknowledge() {
    this->UnlessEnding([&] { this->StartSendInitialMetadata(); });
  }

  void Begin(std::size_t items, std::size_t item_bytes, MakeChunk make_chunk) {
    items_ = items;
    item_bytes_ = item_bytes;
    make_chunk_ = std::move(make_chunk);
    sent_ = 0;
    begun_ = false;
    OnDrained();
  }

 protected:
  // All the items have gone. In place of ending the call, it may see to it that more are begun.
  virtual void OnSent() { this->End(grpc::Status::OK); }

 private:
  void OnDrained() override {
    // Even no items make one chunk, which says so.
    if (std::exchange(begun_, true) && sent_ == items_) {
      make_chunk_ = nullptr;
      return OnSent();
    }
    const std::size_t room =
        std::max<std::size_t>(chunk_sizer_.Next(Clock::now()) / item_bytes_, 1);
    const std::size_t count = std::min(room, items_ - sent_);
    this->Send(make_chunk_(std::exchange(sent_, sent_ + count), count));
  }

  std::size_t items_ = 0;
  std::size_t item_bytes_ = 1;
  ChunkSizer chunk_sizer_;
  std::size_t sent_ = 0;
  bool begun_ = false;
  MakeChunk make_chunk_;
};

// Every chunk is the header with the next piece of the file.
template <typename Response>
void SendFile(Download<Response>& download, const Response& header, std::string file) {
  const std::size_t size = file.size();
  download.Begin(size, 1, [header, file = std::move(file)](std::size_t first, std::size_t count) {
    Response chunk = header;
    chunk.set_data(file.substr(first, count));
    return chunk;
  });
}

}  // namespace throng::rpc
