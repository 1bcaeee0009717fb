#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <string>

#include "client/lib/remote.h"
#include "client/lib/video/picture_options.h"
#include "client/lib/video/video_writer.h"

namespace throng::client {

// Films a simulation that someone else steps, without dropping a frame. Earlier frames are
// encoded on other threads while it steps and draws the next. Methods throw CallError, and what
// the writer throws.
class VideoRecorder {
 public:
  // The path is that of the video, which PNG frames need for their scenes. The remote and the
  // writer must outlive this object.
  VideoRecorder(const Remote& remote, const std::string& simulation, const v1::View& view,
                const PictureOptions& options, const std::string& path, VideoWriter& writer);

  // Throws what drawing a frame would, without the work.
  void Check() const;
  // Adds a frame of the present step, and returns once the simulation may move on. After an Outage
  // it may be called again at the same step.
  void Capture();
  // Waits until the writer has every frame.
  void Finish();

 private:
  void CaptureFirst();
  void Deliver(std::function<VideoFrame()> receive);
  void AwaitAllBut(std::size_t count);

  const Remote& remote_;
  VideoWriter& writer_;
  v1::RenderImageRequest request_;
  // How many frames may be under way. 0 until the first has shown their size.
  std::size_t depth_ = 0;
  std::deque<std::shared_future<void>> under_way_;
};

}  // namespace throng::client
