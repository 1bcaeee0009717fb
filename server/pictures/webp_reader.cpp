#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "server/pictures/readers.h"

namespace throng::formats {
namespace {

// WebPBitstreamFeatures has no name for it.
constexpr int kLossyFormat = 1;

std::string ExifOf(const WebPDemuxer& chunks) {
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(&chunks, "EXIF", 1, &found) == 0) return {};
  std::string exif(reinterpret_cast<const char*>(found.chunk.bytes), found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return exif;
}

}  // namespace

bool IsWebp(std::string_view bytes) {
  return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8).starts_with("WEBP");
}

StoredPicture ReadWebp(std::string_view bytes, const std::string& file_name) {
  const WebPData data{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(data.bytes, data.size, &features) != VP8_STATUS_OK) {
    throw DamagedPicture(file_name, "its header cannot be read");
  }
  if (features.has_animation != 0) {
    throw Invalid("{} is an animation; save one of its frames as a picture", file_name);
  }
  StoredPicture picture{.bitmap = BlankRgba(features.width, features.height, file_name),
                        .photograph = features.format == kLossyFormat && features.has_alpha == 0};
  // EXIF comes last, so even a file whose pixels are whole may have lost it.
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> chunks(WebPDemux(&data),
                                                                        WebPDemuxDelete);
  if (!chunks) throw DamagedPicture(file_name, "its chunks are incomplete");
  picture.exif = ExifOf(*chunks);
  std::vector<std::uint8_t>& values = picture.bitmap.values;
  if (!WebPDecodeRGBAInto(data.bytes, data.size, values.data(), values.size(),
                          4 * features.width)) {
    throw DamagedPicture(file_name, "its pixels cannot be decoded");
  }
  return picture;
}

}  // namespace throng::formats
