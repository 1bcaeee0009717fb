#include "server/codecs/image_file.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "server/codecs/webp.h"

namespace throng::stream {
namespace {

std::string EncodePng(const engine::Picture& source) {
  const auto rgba = source.pixels.contents<std::uint8_t>();
  std::vector<std::uint8_t> rgb(rgba.size() / 4 * 3);
  for (std::size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) {
    std::copy_n(&rgba[4 * pixel], 3, &rgb[3 * pixel]);
  }
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = source.view.width(),
                  .height = source.view.height(),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string file(size, '\0');
  if (!png_image_write_to_memory(&image, file.data(), &size, 0, rgb.data(), 0, nullptr)) {
    throw std::runtime_error(fmt::format("PNG encoding failed: {}", image.message));
  }
  file.resize(size);
  return file;
}

}  // namespace

std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format) {
  if (format == v1::IMAGE_FORMAT_WEBP) return EncodeWebpImage(picture);
  if (format != v1::IMAGE_FORMAT_RGBA) return EncodePng(picture);
  const auto bytes = picture.pixels.contents<char>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace throng::stream
