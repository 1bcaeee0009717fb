#include "server/codecs/image_file.h"

#include <cstddef>
#include <vector>

#include "server/base/error.h"
#include "server/codecs/png_encoder.h"
#include "server/codecs/webp.h"

namespace throng::stream {
namespace {

class RawEncoder : public ImageEncoder {
 public:
  void AddRow(std::span<const std::uint8_t> row, std::string& file) override {
    file.append(reinterpret_cast<const char*>(row.data()), row.size());
  }
};

std::unique_ptr<ImageEncoder> NewEncoder(v1::ImageFormat format, const ImageHeader& header) {
  if (format == v1::IMAGE_FORMAT_WEBP) return NewWebpEncoder(header);
  if (format == v1::IMAGE_FORMAT_RGBA || format == v1::IMAGE_FORMAT_RGBA_16) {
    return std::make_unique<RawEncoder>();
  }
  return NewPngEncoder(header);
}

}  // namespace

ImageFile::ImageFile(v1::ImageFormat format, const ImageHeader& header)
    : encoder_(NewEncoder(format, header)),
      pixel_bytes_(header.sixteen_bits ? 8 : 4),
      rows_left_(header.height) {}

std::string ImageFile::Add(std::span<const engine::Picture> band,
                           const std::function<bool()>& cancelled) {
  std::string piece;
  std::vector<std::uint8_t> row;
  for (std::size_t y = 0; y < band.front().tile.height; ++y, --rows_left_) {
    if (cancelled && cancelled()) throw Error(Error::Code::kAborted, "the call was cancelled");
    row.clear();
    for (const engine::Picture& picture : band) {
      const std::size_t bytes = pixel_bytes_ * picture.tile.width;
      const auto part = picture.pixels.contents<std::uint8_t>().subspan(y * bytes, bytes);
      row.insert(row.end(), part.begin(), part.end());
    }
    encoder_->AddRow(row, piece);
  }
  if (rows_left_ == 0) encoder_->Finish(piece);
  return piece;
}

}  // namespace throng::stream
