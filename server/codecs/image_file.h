#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "server/codecs/image_encoder.h"
#include "server/render/picture.h"
#include "throng/v1/view.pb.h"

namespace throng::stream {

// A picture on its way into a file, a band at a time. It is as slow as an ImageEncoder.
class ImageFile {
 public:
  // For any format but SVG.
  ImageFile(v1::ImageFormat format, const ImageHeader& header);

  // Takes the next row of tiles, from the left, and returns the next piece of the file. Throws
  // Error once `cancelled` is true.
  std::string Add(std::span<const engine::Picture> band,
                  const std::function<bool()>& cancelled = nullptr);

 private:
  std::unique_ptr<ImageEncoder> encoder_;
  std::size_t pixel_bytes_;
  std::uint32_t rows_left_;
};

}  // namespace throng::stream
