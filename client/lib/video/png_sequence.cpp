#include "client/lib/video/png_sequence.h"

#include <fmt/format.h>

#include <cerrno>
#include <charconv>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <regex>
#include <set>
#include <system_error>

#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/files.h"
#include "client/lib/video/png_encoding.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;

// The files that a pattern such as frames/%05d.png stands for.
class NumberedFiles {
 public:
  explicit NumberedFiles(const fs::path& pattern) : folder_(pattern.parent_path()) {
    const std::string name = pattern.filename().string();
    std::smatch parts;
    // Another % is text, unless it looks like a place for something too.
    const std::string text = "((?:[^%]|%(?![0-9A-Za-z]))*)";
    if (!std::regex_match(name, parts, std::regex(text + "%0?([1-9]?)d" + text))) {
      throw InputError(fmt::format(
          "'{}' needs one place for the frame's number in its name, as in frames/%05d.png",
          pattern.string()));
    }
    prefix_ = parts[1];
    digits_ = parts[2].length() == 0 ? 1 : std::stoi(parts[2]);
    suffix_ = parts[3];
  }

  fs::path operator[](std::uint64_t number) const {
    return folder_ / fmt::format("{}{:0{}}{}", prefix_, number, digits_, suffix_);
  }

  std::set<std::uint64_t> Existing() const {
    std::set<std::uint64_t> numbers;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(folder_ / ".", ignored)) {
      const std::string name = entry.path().filename().string();
      if (name.size() <= prefix_.size() + suffix_.size()) continue;
      std::uint64_t number = 0;
      std::from_chars(name.data() + prefix_.size(), name.data() + name.size() - suffix_.size(),
                      number);
      if ((*this)[number].filename() == name) numbers.insert(number);
    }
    return numbers;
  }

  bool operator==(const NumberedFiles&) const = default;

  void RemoveAll() const {
    for (const std::uint64_t number : Existing()) fs::remove((*this)[number]);
  }

 private:
  fs::path folder_;
  std::string prefix_;
  int digits_ = 1;
  std::string suffix_;
};

// Every PNG of Throng's has this text chunk first after its header.
bool IsThrongsPicture(const fs::path& file) {
  std::string head(64, '\0');
  std::ifstream(file, std::ios::binary).read(head.data(), std::ssize(head));
  return head.find("throng:step") != std::string::npos;
}

// The first names that are free. An earlier run's partial frames may be this film's first part.
fs::path DraftPattern(const fs::path& pattern) {
  for (const fs::path& names : {pattern, PartialPath(pattern)}) {
    if (NumberedFiles(names).Existing().empty()) return names;
  }
  return pattern.parent_path() / fmt::format(".throng-{:08x}-%d.part", std::random_device()());
}

class PngSequence : public VideoWriter {
 public:
  PngSequence(const std::string& pattern, const VideoOptions& options)
      : pattern_(pattern),
        options_(options),
        finished_(pattern),
        partial_(PartialPath(pattern)),
        drafts_(DraftPattern(pattern)) {
    const OutputFile trial(finished_[0].string());
    // Only a whole sequence of Throng's pictures is plainly an earlier film.
    for (const std::uint64_t number : finished_.Existing()) {
      std::error_code ignored;
      const fs::path file = finished_[number];
      if (number != earlier_frames_++ || !fs::is_regular_file(file, ignored) ||
          !IsThrongsPicture(file)) {
        throw InputError(fmt::format(
            "{} would end up among the frames of {}, and is no part of a sequence from 0 that "
            "Throng wrote; move it, or choose another name",
            file.string(), pattern));
      }
      if (!os::IsWritable(file)) {
        const std::string reason = errno == EBUSY ? os::DescribeError(errno) : "it is read-only";
        throw InputError(fmt::format("cannot replace {}: {}", file.string(), reason));
      }
    }
  }

  v1::ImageFormat format() const override {
    const bool deep = options_.picture.bits == 16U;
    if (options_.loop) return deep ? v1::IMAGE_FORMAT_RGBA_16 : v1::IMAGE_FORMAT_RGBA;
    return deep ? v1::IMAGE_FORMAT_PNG_16 : v1::IMAGE_FORMAT_PNG;
  }

  void Encode(VideoFrame& frame) const override {
    if (IsRaw(format())) frame.data = EncodePng(frame, options_.picture);
  }

  void Append(const VideoFrame& frame) override {
    for (std::uint32_t i = 0; i < frame.periods; ++i, ++frames_) {
      OutputFile file(drafts_[frames_].string());
      file.Write(frame.data);
      file.Commit();
    }
  }

  // The earlier frames all go first, so that not even a kill leaves two films mixed.
  void Commit() override {
    if (drafts_ == finished_) return;
    while (earlier_frames_ > 1) fs::remove(finished_[--earlier_frames_]);
    Publish(finished_);
  }

  std::string KeepPartial() override {
    if (frames_ == 0) return "";
    if (drafts_ != partial_) {
      partial_.RemoveAll();
      Publish(partial_);
    }
    return PartialPath(pattern_).string();
  }

 private:
  void Publish(const NumberedFiles& names) const {
    for (std::uint64_t number = 0; number < frames_; ++number) {
      // The user may have taken frames away as they came.
      if (!fs::exists(drafts_[number])) continue;
      if (const std::error_code error = os::Rename(drafts_[number], names[number])) {
        throw std::system_error(error, "cannot write " + names[number].string());
      }
    }
  }

  std::string pattern_;
  VideoOptions options_;
  NumberedFiles finished_;
  NumberedFiles partial_;
  NumberedFiles drafts_;
  std::uint64_t earlier_frames_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenPngSequence(const std::string& pattern,
                                             const VideoOptions& options) {
  return std::make_unique<PngSequence>(pattern, options);
}

}  // namespace throng::client
