#include "client/lib/video/picture_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"

namespace throng::client {

void RefuseUnfitOptions(const std::string& path, const PictureOptions& options,
                        std::span<const FormatAbilities> formats) {
  const auto require = [&](bool FormatAbilities::* ability, const char* words) {
    std::vector<std::string_view> able;
    for (const FormatAbilities& format : formats) {
      if (format.*ability) able.push_back(format.extension);
    }
    if (std::ranges::count(able, ExtensionOf(path)) != 0) return;
    throw InputError(fmt::format("{} cannot {}; write {}{}{}", path, words,
                                 fmt::join(able.begin(), able.end() - 1, ", "),
                                 able.size() > 1 ? " or " : "", able.back()));
  };
  if (options.transparent) require(&FormatAbilities::alpha, "be transparent");
  if (options.bits == 16U) require(&FormatAbilities::sixteen_bits, "have 16 bits");
  if (options.dpi) require(&FormatAbilities::dpi, "have a DPI");
}

}  // namespace throng::client
