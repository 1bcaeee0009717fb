#include "server/pictures/orientation.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <string>
#include <utility>

namespace throng::formats {
namespace {

// The upright picture is the stored one, mirrored along its own axes and then transposed.
struct Turn {
  bool mirror_x;
  bool mirror_y;
  bool transpose;
};

// For EXIF's orientations 2 to 8.
constexpr std::array<Turn, 7> kTurns = {{{true, false, false},
                                         {true, true, false},
                                         {false, true, false},
                                         {false, false, true},
                                         {false, true, true},
                                         {true, true, true},
                                         {true, false, true}}};

// 1 is upright.
std::uint32_t OrientationIn(std::string_view exif) {
  if (exif.empty()) return 1;
  const std::string marked = std::string(exif.starts_with(kExifMark) ? "" : kExifMark).append(exif);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(marked.data()), marked.size()),
      exif_data_unref);
  if (!data) throw std::bad_alloc();
  // libexif has already converted an integer of another width.
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (!entry || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace

Bitmap Upright(Bitmap stored, std::string_view exif) {
  const std::uint32_t orientation = OrientationIn(exif);
  if (orientation < 2 || orientation > 8) return stored;
  const Turn& turn = kTurns[orientation - 2];
  Bitmap upright = stored;
  if (turn.transpose) std::swap(upright.width, upright.height);
  const std::size_t channels = stored.channels();
  auto next = upright.values.begin();
  for (std::size_t row = 0; row < upright.height; ++row) {
    for (std::size_t column = 0; column < upright.width; ++column) {
      std::size_t x = turn.transpose ? row : column;
      std::size_t y = turn.transpose ? column : row;
      if (turn.mirror_x) x = stored.width - 1 - x;
      if (turn.mirror_y) y = stored.height - 1 - y;
      next = std::copy_n(&stored.values[channels * (y * stored.width + x)], channels, next);
    }
  }
  return upright;
}

}  // namespace throng::formats
