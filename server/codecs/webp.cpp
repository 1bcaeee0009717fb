#include "server/codecs/webp.h"

#include <fmt/format.h>
#include <webp/encode.h>

#include <algorithm>
#include <new>
#include <stdexcept>

namespace throng::stream {
namespace {

// WebP's macroblock. Strips and margins are whole blocks, so all strips share one block grid, and
// the deblocking and chroma filters see real neighbours across each join.
constexpr std::uint32_t kBlock = 16;
// Below this the margins would cost too much.
constexpr std::uint32_t kLeastStripRows = 10 * kBlock;
// Even noise at full quality then fits in one message.
constexpr std::uint64_t kMostStripPixels = 1 << 20;
constexpr std::uint32_t kLosslessStripPixels = 1 << 15;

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

WebPConfig LosslessConfig() {
  WebPConfig config;
  WebPConfigInit(&config);
  WebPConfigLosslessPreset(&config, 1);
  return config;
}

std::vector<v1::Strip> Divide(std::uint32_t height, std::uint32_t rows, std::uint32_t margin) {
  std::vector<v1::Strip> strips;
  for (std::uint32_t top = 0; top < height; top += rows) {
    v1::Strip& strip = strips.emplace_back();
    strip.set_top(top);
    strip.set_rows(std::min(rows, height - top));
    strip.set_margin(std::min(top, margin));
  }
  return strips;
}

class WebpEncoder : public ImageEncoder {
 public:
  explicit WebpEncoder(const ImageHeader& header)
      : picture_(BlankPicture(header.width, header.height)) {
    if (header.quality > 0) {
      WebPConfigInit(&config_);
      config_.quality = static_cast<float>(header.quality);
      config_.use_sharp_yuv = 1;
    }
    picture_.use_argb = 1;
    if (!WebPPictureAlloc(&picture_)) throw std::bad_alloc();
  }
  ~WebpEncoder() override { WebPPictureFree(&picture_); }

  void AddRow(std::span<const std::uint8_t> row, std::string&) override {
    std::uint32_t* argb = picture_.argb + rows_++ * picture_.argb_stride;
    for (std::size_t i = 0; i < row.size(); i += 4) {
      *argb++ = std::uint32_t{row[i + 3]} << 24 | row[i] << 16 | row[i + 1] << 8 | row[i + 2];
    }
  }

  void Finish(std::string& file) override { file += EncodeWebp(config_, picture_); }

 private:
  WebPConfig config_ = LosslessConfig();
  WebPPicture picture_;
  std::size_t rows_ = 0;
};

}  // namespace

std::unique_ptr<ImageEncoder> NewWebpEncoder(const ImageHeader& header) {
  return std::make_unique<WebpEncoder>(header);
}

std::vector<v1::Strip> PlanStrips(std::uint32_t width, std::uint32_t height, unsigned threads) {
  const std::uint64_t count =
      std::max<std::uint64_t>(std::min(threads, height / kLeastStripRows),
                              gpu::DivideUp(std::uint64_t{width} * height, kMostStripPixels));
  return Divide(height, kBlock * gpu::DivideUp(height, count * kBlock), kBlock);
}

void EncodeStrip(const Planes& planes, std::uint32_t quality, v1::Strip& strip) {
  WebPConfig config;
  WebPConfigInit(&config);
  config.quality = static_cast<float>(quality);
  config.method = 0;
  // One quantiser for all, or each strip would choose its own and look different.
  config.segments = 1;
  config.sns_strength = 0;

  const std::uint32_t first = strip.top() - strip.margin();
  const std::uint32_t end = std::min(planes.height, strip.top() + strip.rows() + kBlock);
  WebPPicture rows = RowsOf(planes, first, end - first);
  strip.set_webp(EncodeWebp(config, rows));
}

std::vector<v1::Strip> PlanLosslessStrips(std::uint32_t width, std::uint32_t height) {
  return Divide(height, gpu::DivideUp(kLosslessStripPixels, width), 0);
}

void EncodeLosslessStrip(const engine::Picture& source, v1::Strip& strip) {
  WebPPicture picture = BlankPicture(source.view.width(), strip.rows());
  picture.use_argb = 1;
  const int stride = 4 * picture.width;
  const std::uint8_t* const rgba = source.pixels.contents<std::uint8_t>().data();
  if (!WebPPictureImportRGBX(&picture, rgba + std::size_t{strip.top()} * stride, stride)) {
    throw std::bad_alloc();
  }
  strip.set_webp(EncodeWebp(LosslessConfig(), picture));
}

}  // namespace throng::stream
