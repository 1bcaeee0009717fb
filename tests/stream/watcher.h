#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <string>

#include "client/lib/connection.h"
#include "client/lib/stream/watch_stream.h"

namespace throng::test {

// The real client, with its news in queues. Waiting for what never comes throws, after a long time.
class Watcher {
 public:
  Watcher(const std::string& address, const std::string& simulation, const v1::View& view)
      : connection_(address),
        stream_(
            connection_, simulation, view,
            {.on_response = [this](const auto& response) { Note(response); },
             .on_picture = [this](client::Picture picture) { Put(pictures_, std::move(picture)); },
             .on_outage = [this](const std::string& reason) { Put(troubles_, reason); },
             .on_end = [this](const auto& ending) { Put(troubles_, ending.reason); }}) {}

  client::WatchStream& stream() { return stream_; }

  void SetView(const v1::View& view, std::uint64_t command_id = 0) {
    v1::WatchRequest request;
    *request.mutable_view() = view;
    request.set_command_id(command_id);
    stream_.Send(request);
  }

  client::Picture NextUnacknowledged() { return Take(pictures_); }

  client::Picture Next() {
    client::Picture picture = Take(pictures_);
    stream_.Acknowledge(picture);
    return picture;
  }

  client::Picture Until(const std::function<bool(const v1::Frame&)>& wanted) {
    const auto deadline = std::chrono::steady_clock::now() + kPatience;
    while (std::chrono::steady_clock::now() < deadline) {
      if (client::Picture picture = Next(); wanted(picture.frame)) return picture;
    }
    throw std::runtime_error("no such frame came");
  }

  client::Picture Lossless() { return Until(&v1::Frame::lossless); }
  v1::Receipt NextReceipt() { return Take(receipts_); }
  v1::StatsRow NextStats() { return Take(stats_); }
  // An outage or the end.
  std::string NextTrouble() { return Take(troubles_); }

  // Whether no picture comes for a while.
  bool IsSilent() {
    std::unique_lock lock(mutex_);
    return !changed_.wait_for(lock, std::chrono::milliseconds(600),
                              [&] { return !pictures_.empty(); });
  }

 private:
  static constexpr std::chrono::seconds kPatience{60};

  void Note(const v1::WatchResponse& response) {
    if (response.has_receipt()) Put(receipts_, response.receipt());
    if (response.has_stats()) Put(stats_, response.stats());
  }

  template <typename T>
  void Put(std::deque<T>& queue, T item) {
    const std::scoped_lock lock(mutex_);
    queue.push_back(std::move(item));
    changed_.notify_all();
  }

  template <typename T>
  T Take(std::deque<T>& queue) {
    std::unique_lock lock(mutex_);
    if (!changed_.wait_for(lock, kPatience, [&] { return !queue.empty(); })) {
      throw std::runtime_error(troubles_.empty() ? "nothing came" : troubles_.back());
    }
    T item = std::move(queue.front());
    queue.pop_front();
    return item;
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<client::Picture> pictures_;
  std::deque<v1::Receipt> receipts_;
  std::deque<v1::StatsRow> stats_;
  std::deque<std::string> troubles_;
  client::Connection connection_;
  client::WatchStream stream_;  // Last, because its threads use the others.
};

}  // namespace throng::test
