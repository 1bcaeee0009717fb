#include "server/pictures/picture_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "server/base/error.h"
#include "server/base/strings.h"
#include "server/formats/png_text.h"
#include "server/pictures/orientation.h"
#include "server/pictures/photo_lighting.h"
#include "server/pictures/readers.h"

namespace throng::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::array kPictureEndings = {".png", ".jpg",  ".jpeg", ".webp", ".avif", ".bmp",
                                        ".gif", ".heic", ".pdf",  ".svg",  ".tif",  ".tiff"};

// Empty unless it is one that people commonly have their pictures in.
std::string_view OtherFormat(std::string_view bytes) {
  const auto has = [&](std::size_t place, std::string_view mark) {
    return bytes.substr(std::min(place, bytes.size())).starts_with(mark);
  };
  if (has(0, "GIF87a") || has(0, "GIF89a")) return "a GIF";
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv)) return "a TIFF";
  if (has(0, "BM") && has(6, "\0\0\0\0"sv)) return "a BMP";
  if (has(0, "%PDF-")) return "a PDF";
  if (has(4, "ftypavi")) return "an AVIF";
  if (has(4, "ftyphei") || has(4, "ftypmif1")) return "a HEIC";
  if (has(0, "<") && bytes.substr(0, 4096).find("<svg") != std::string_view::npos) return "an SVG";
  return {};
}

StoredPicture Read(std::string_view bytes, const std::string& file_name) {
  if (bytes.empty()) throw Invalid("{} is empty", file_name);
  RefuseOtherPictures(bytes, file_name);
  if (bytes.size() > kLargestImageFile) {
    throw Error(Error::Code::kTooLarge, "{} has {} MiB, and an image may have at most {}",
                file_name, bytes.size() >> 20, kLargestImageFile >> 20);
  }
  if (IsPng(bytes)) return ReadPng(bytes, file_name);
  if (IsJpeg(bytes)) return ReadJpeg(bytes, file_name);
  if (IsWebp(bytes)) return ReadWebp(bytes, file_name);
  throw Invalid("{} is not a PNG, JPEG or WebP picture, or its first bytes are damaged", file_name);
}

}  // namespace

bool LooksLikeImage(std::string_view bytes, const std::string& file_name) {
  const std::string name = Lowered(file_name);
  return bytes.starts_with("\x89P") || IsJpeg(bytes) || IsWebp(bytes) ||
         !OtherFormat(bytes).empty() ||
         std::ranges::any_of(kPictureEndings, [&](const char* end) { return name.ends_with(end); });
}

void RefuseOtherPictures(std::string_view bytes, const std::string& file_name) {
  if (const std::string_view format = OtherFormat(bytes); !format.empty()) {
    throw Invalid("{} is {} file; save it as a PNG, JPEG or WebP picture", file_name, format);
  }
}

Bitmap DecodePicture(std::string_view bytes, Bitmap::Kind kind, const std::string& file_name,
                     Orientation orientation) {
  StoredPicture stored = Read(bytes, file_name);
  Bitmap bitmap = std::move(stored.bitmap);
  if (orientation == Orientation::kUpright) bitmap = Upright(std::move(bitmap), stored.exif);
  if (kind == Bitmap::Kind::kMask && stored.photograph) LightenPaper(bitmap);
  if (kind != Bitmap::Kind::kRgba) bitmap.values = Darkness(bitmap.values, kind);
  bitmap.kind = kind;
  return bitmap;
}

}  // namespace throng::formats
