#include "client/lib/video/png_sequence.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <filesystem>
#include <regex>
#include <set>
#include <system_error>

#include "client/lib/input_error.h"
#include "client/lib/output_file.h"
#include "client/lib/paths.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;

// The files that a pattern such as frames/%05d.png stands for.
class NumberedFiles {
 public:
  explicit NumberedFiles(const fs::path& pattern) : folder_(pattern.parent_path()) {
    const std::string name = pattern.filename().string();
    std::smatch parts;
    if (!std::regex_match(name, parts, std::regex("([^%]*)%0?([1-9]?)d([^%]*)"))) {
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

  void RemoveAll() const {
    for (const std::uint64_t number : Existing()) fs::remove((*this)[number]);
  }

 private:
  fs::path folder_;
  std::string prefix_;
  int digits_ = 1;
  std::string suffix_;
};

class PngSequence : public VideoWriter {
 public:
  explicit PngSequence(const std::string& pattern)
      : pattern_(pattern), finished_(pattern), partial_(PartialPath(pattern)) {
    const OutputFile trial(finished_[0].string());
    // Only a whole sequence is plainly an earlier film. A lone 2024.png may be anything.
    for (const std::uint64_t number : finished_.Existing()) {
      std::error_code ignored;
      const fs::path file = finished_[number];
      if (number != earlier_frames_++ || !fs::is_regular_file(file, ignored)) {
        throw InputError(fmt::format(
            "{} would end up among the frames of {}, and is no part of an earlier sequence from 0; "
            "move it, or choose another name",
            file.string(), pattern));
      }
      if (!os::IsWritable(file)) {
        throw InputError(fmt::format("cannot replace {}: it is read-only", file.string()));
      }
    }
  }

  v1::ImageFormat format() const override { return v1::IMAGE_FORMAT_PNG; }

  void Append(const VideoFrame& frame) override {
    if (frames_ == 0 && earlier_frames_ > 0) partial_.RemoveAll();
    for (std::uint32_t i = 0; i < frame.periods; ++i, ++frames_) {
      OutputFile file((earlier_frames_ > 0 ? partial_ : finished_)[frames_].string());
      file.Write(frame.data);
      file.Commit();
    }
  }

  // The earlier frames all go first, so that not even a kill leaves two films mixed.
  void Commit() override {
    if (earlier_frames_ == 0) return partial_.RemoveAll();
    while (earlier_frames_ > 1) fs::remove(finished_[--earlier_frames_]);
    Rename(partial_, finished_);
  }

  std::string KeepPartial() override {
    if (frames_ == 0) return "";
    if (earlier_frames_ == 0) {
      partial_.RemoveAll();
      Rename(finished_, partial_);
    }
    return PartialPath(pattern_).string();
  }

 private:
  void Rename(const NumberedFiles& from, const NumberedFiles& to) const {
    for (std::uint64_t number = 0; number < frames_; ++number) {
      // The user may have taken frames away as they came.
      if (fs::exists(from[number])) fs::rename(from[number], to[number]);
    }
  }

  std::string pattern_;
  NumberedFiles finished_;
  NumberedFiles partial_;
  std::uint64_t earlier_frames_ = 0;
  std::uint64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<VideoWriter> OpenPngSequence(const std::string& pattern) {
  return std::make_unique<PngSequence>(pattern);
}

}  // namespace throng::client
