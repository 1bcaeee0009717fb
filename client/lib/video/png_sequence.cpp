#include "client/lib/video/png_sequence.h"

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <regex>
#include <system_error>
#include <utility>

#include "client/lib/input_error.h"
#include "client/lib/output_file.h"

namespace throng::client {
namespace {

class PngSequence : public VideoWriter {
 public:
  PngSequence(const std::string& pattern, Warn warn)
      : folder_(std::filesystem::path(pattern).parent_path()), warn_(std::move(warn)) {
    const std::string name = std::filesystem::path(pattern).filename().string();
    std::smatch parts;
    if (!std::regex_match(name, parts, std::regex("([^%]*)%0?([1-9]?)d([^%]*)"))) {
      throw InputError(fmt::format(
          "'{}' needs one place for the frame's number in its name, as in frames/%05d.png",
          pattern));
    }
    prefix_ = parts[1];
    digits_ = parts[2].length() == 0 ? 1 : std::stoi(parts[2]);
    suffix_ = parts[3];
    const OutputFile trial(NextPath());
  }

  v1::ImageFormat format() const override { return v1::IMAGE_FORMAT_PNG; }

  void Append(const VideoFrame& frame) override {
    for (std::uint32_t i = 0; i < frame.periods; ++i, ++next_) {
      OutputFile file(NextPath());
      file.Write(frame.data);
      file.Commit();
    }
  }

  void Seal() override {}

  void Commit() override {
    std::error_code ignored;
    if (!warn_ || !std::filesystem::exists(NextPath(), ignored)) return;
    warn_(fmt::format("{} and any later frames are left from an earlier video", NextPath()));
  }

 private:
  std::string NextPath() const {
    return (folder_ / fmt::format("{}{:0{}}{}", prefix_, next_, digits_, suffix_)).string();
  }

  std::filesystem::path folder_;
  Warn warn_;
  std::string prefix_;
  int digits_ = 1;
  std::string suffix_;
  std::uint64_t next_ = 0;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenPngSequence(const std::string& pattern, const Warn& warn) {
  return std::make_unique<PngSequence>(pattern, warn);
}

}  // namespace throng::client
