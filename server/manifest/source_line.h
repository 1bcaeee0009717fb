#pragma once

#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

#include "server/base/error.h"
#include "server/base/printable.h"
#include "server/manifest/model_files.h"

namespace throng::model {

// A line of a file.
struct SourceLine {
  static constexpr int kLineBits = 22;

  // As a number that a kernel can carry. It is 0 unless the file is one of these.
  std::uint32_t Pack(const Files& files) const {
    const auto found = files.find(file);
    if (found == files.end()) return 0;
    return static_cast<std::uint32_t>(std::distance(files.begin(), found) + 1) << kLineBits | line;
  }

  static SourceLine Unpack(std::uint32_t packed, const Files& files) {
    const std::uint32_t number = packed >> kLineBits;
    if (number == 0 || number > files.size()) return {"model.toml", 1};
    return {std::next(files.begin(), number - 1)->first,
            static_cast<int>(packed & ((1U << kLineBits) - 1))};
  }

  std::string Say(std::string_view problem) const {
    return fmt::format("{}:{}: {}", Printable(file), line, problem);
  }
  Error Blame(std::string_view problem) const { return Invalid("{}", Say(problem)); }

  std::string file;
  int line = 1;
};

}  // namespace throng::model
