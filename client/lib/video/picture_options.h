#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace throng::client {

// How a picture or the frames of a video are to be made, apart from their size and camera.
struct PictureOptions {
  // In place of the look parameter, as in RenderImageRequest.
  std::optional<std::uint32_t> shutter;
  bool transparent = false;
  // For each channel: 8 or 16. The default is 16 for ProRes, and otherwise 8.
  std::optional<std::uint32_t> bits;
  std::optional<double> dpi;
};

// What the files of one ending can hold.
struct FormatAbilities {
  std::string_view extension;
  bool alpha = false;
  bool sixteen_bits = false;
  bool dpi = false;
};

// Throws InputError if the path's format cannot follow an option, and names the formats that can.
void RefuseUnfitOptions(const std::string& path, const PictureOptions& options,
                        std::span<const FormatAbilities> formats);

}  // namespace throng::client
