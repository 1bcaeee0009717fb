#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "benchmarks/stream/rig.h"
#include "client/lib/stream/watch_stream.h"

namespace throng::bench {

inline constexpr double kFrameRate = 30;

// 960 x 540 at kFrameRate, offering no codec.
v1::View PlainView();
// As throng-viewer asks for it.
v1::View FullView();

// A frame, at the moment that it was decoded. Only some keep their pixels.
struct Sighting {
  Clock::time_point time;
  client::Picture picture;
};

// The client of throng-viewer, without the window. It keeps a record of its frames.
class Viewer {
 public:
  struct Options {
    v1::View view = FullView();
    // If not 0, keeps the pixels of each frame whose sequence number is a multiple of this.
    std::uint64_t keep_every = 0;
    // If false, it acknowledges frames unseen.
    bool decodes = true;
  };

  Viewer(const std::string& address, const Options& options);

  const client::Connection& connection() const { return connection_; }
  client::WatchStream& stream() { return stream_; }

  // Waits for a frame after the time for which the condition holds. Throws if none comes.
  Sighting Await(Clock::time_point after, const std::function<bool(const v1::Frame&)>& wanted = {});
  // Those from the start until now.
  std::vector<Sighting> Since(Clock::time_point start) const;

 private:
  client::WatchStream::Handlers MakeHandlers(const Options& options);
  void Record(client::Picture picture, bool keep);

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Sighting> sightings_;
  std::string ending_;
  client::Connection connection_;
  client::WatchStream stream_;  // Last, because its threads use the others.
};

}  // namespace throng::bench
