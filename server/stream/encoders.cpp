#include "server/stream/encoders.h"

#include <fmt/core.h>
#include <png.h>
#include <webp/encode.h>

#include <algorithm>
#include <stdexcept>

namespace throng::stream {
namespace {

constexpr std::uint32_t kDefaultQuality = 80;
// WebP's macroblock. Strips and margins are whole blocks, so all strips share one block grid, and
// the deblocking and chroma filters see real neighbours across each join.
constexpr std::uint32_t kBlock = 16;
// Below this the margins would cost too much.
constexpr std::uint32_t kLeastStripRows = 10 * kBlock;
// Even noise at full quality then fits in one message.
constexpr std::uint64_t kMostStripPixels = 1 << 20;

std::string EncodeWebp(const WebPConfig& config, WebPPicture& picture) {
  std::string file;
  picture.custom_ptr = &file;
  picture.writer = [](const std::uint8_t* data, std::size_t size, const WebPPicture* source) {
    static_cast<std::string*>(source->custom_ptr)
        ->append(reinterpret_cast<const char*>(data), size);
    return 1;
  };
  const bool encoded = WebPEncode(&config, &picture) != 0;
  const int error = picture.error_code;
  WebPPictureFree(&picture);
  if (!encoded) throw std::runtime_error(fmt::format("WebP encoding failed with code {}", error));
  return file;
}

WebPPicture BlankPicture(std::uint32_t width, std::uint32_t height) {
  WebPPicture picture;
  WebPPictureInit(&picture);
  picture.width = static_cast<int>(width);
  picture.height = static_cast<int>(height);
  return picture;
}

std::string EncodeWebpImage(const engine::Picture& source) {
  WebPConfig config;
  WebPConfigInit(&config);
  if (source.view.quality() == 0) {
    WebPConfigLosslessPreset(&config, 1);
  } else {
    config.quality = static_cast<float>(source.view.quality());
    config.use_sharp_yuv = 1;
  }
  WebPPicture picture = BlankPicture(source.view.width(), source.view.height());
  picture.use_argb = 1;
  if (!WebPPictureImportRGBX(&picture, source.pixels.contents<std::uint8_t>().data(),
                             4 * picture.width)) {
    throw std::bad_alloc();
  }
  return EncodeWebp(config, picture);
}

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

std::vector<v1::Strip> PlanStrips(std::uint32_t width, std::uint32_t height, unsigned threads) {
  const std::uint64_t count =
      std::max<std::uint64_t>(std::min(threads, height / kLeastStripRows),
                              gpu::DivideUp(std::uint64_t{width} * height, kMostStripPixels));
  const std::uint32_t rows = kBlock * gpu::DivideUp(height, count * kBlock);
  std::vector<v1::Strip> strips;
  for (std::uint32_t top = 0; top < height; top += rows) {
    v1::Strip& strip = strips.emplace_back();
    strip.set_top(top);
    strip.set_rows(std::min(rows, height - top));
    strip.set_margin(std::min(top, kBlock));
  }
  return strips;
}

void EncodeStrip(const engine::Picture& picture, v1::Strip& strip) {
  WebPConfig config;
  WebPConfigInit(&config);
  config.quality =
      static_cast<float>(picture.view.quality() == 0 ? kDefaultQuality : picture.view.quality());
  config.method = 0;
  // One quantiser for all, or each strip would choose its own and look different.
  config.segments = 1;
  config.sns_strength = 0;

  const std::uint32_t first = strip.top() - strip.margin();
  const std::uint32_t end = std::min(picture.view.height(), strip.top() + strip.rows() + kBlock);
  WebPPicture planes = BlankPicture(picture.view.width(), end - first);
  planes.y_stride = static_cast<int>(picture.luma_stride());
  planes.uv_stride = planes.y_stride / 2;
  std::uint8_t* const bytes = picture.pixels.contents<std::uint8_t>().data();
  planes.y = bytes + std::size_t{first} * planes.y_stride;
  planes.u = bytes + picture.luma_bytes() + std::size_t{first} / 2 * planes.uv_stride;
  planes.v = planes.u + picture.luma_bytes() / 4;
  strip.set_webp(EncodeWebp(config, planes));
}

}  // namespace throng::stream
