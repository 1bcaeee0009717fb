#include "client/lib/video/frame_spool.h"

#include <fmt/format.h>

#include <cerrno>
#include <stdexcept>

#include "client/lib/os/files.h"

namespace throng::client {

FrameSpool::FrameSpool(const std::string& path) : file_(path) {
  file_.RequireDraft();
  // A buffer would keep the bytes of a failed write, and try them again before every read.
  bytes_.pubsetbuf(nullptr, 0);
  if (!bytes_.open(file_.draft(), std::ios::in | std::ios::out | std::ios::binary)) Fail();
}

void FrameSpool::Put(std::size_t slot, const VideoFrame& frame) {
  frame_bytes_ = frame.data.size();
  Seek(slot);
  if (bytes_.sputn(frame.data.data(), std::ssize(frame.data)) != std::ssize(frame.data)) Fail();
  frames_[slot] = {
      .width = frame.width, .height = frame.height, .periods = frame.periods, .step = frame.step};
}

VideoFrame FrameSpool::Get(std::size_t slot) {
  VideoFrame frame = frames_.at(slot);
  frame.data.resize(frame_bytes_);
  Seek(slot);
  if (bytes_.sgetn(frame.data.data(), std::ssize(frame.data)) != std::ssize(frame.data)) Fail();
  return frame;
}

void FrameSpool::Seek(std::size_t slot) {
  const std::streampos position = static_cast<std::streamoff>(slot * frame_bytes_);
  if (bytes_.pubseekpos(position) != position) Fail();
}

void FrameSpool::Fail() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", file_.path(), os::DescribeError(errno)));
}

}  // namespace throng::client
