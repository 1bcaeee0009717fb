#include "server/formats/bitmap.h"

#include <png.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <csetjmp>
#include <new>

#include "server/base/error.h"
#include "server/formats/png_text.h"

namespace throng::formats {
namespace {

using Kind = Bitmap::Kind;

constexpr std::uint32_t kLongestSide = 65536;

// Empty if it is none that people commonly mistake for a PNG.
std::string_view OtherFormat(std::string_view bytes) {
  if (bytes.starts_with("\xff\xd8\xff")) return "JPEG";
  if (bytes.starts_with("GIF8")) return "GIF";
  if (bytes.starts_with("RIFF")) return "WebP";
  if (bytes.starts_with({"II*\0", 4}) || bytes.starts_with({"MM\0*", 4})) return "TIFF";
  return {};
}

void CheckFile(std::string_view bytes, const std::string& file_name) {
  if (bytes.empty()) throw Invalid("{} is empty", file_name);
  if (const std::string_view format = OtherFormat(bytes); !format.empty()) {
    throw Invalid("{} is a {} file; save it as a PNG", file_name, format);
  }
  if (!IsPng(bytes)) throw Invalid("{} is not a PNG, or its first bytes are damaged", file_name);
  if (bytes.size() > kLargestImageFile) {
    throw Error(Error::Code::kTooLarge, "{} has {} MiB, and an image may have at most {}",
                file_name, bytes.size() >> 20, kLargestImageFile >> 20);
  }
}

// libpng's simplified API would do, but some releases garble interlaced 16-bit files with it.
class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, OnError,
                                    [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, OnRead);
  }
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  std::uint32_t width() const { return png_get_image_width(png_, info_); }
  std::uint32_t height() const { return png_get_image_height(png_, info_); }
  // Why one of the next two returned false.
  const std::string& problem() const { return problem_; }

  bool ReadHeader() {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;  // NOLINT(cert-err52-cpp): libpng's way.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Text and profiles are of no use here, and could unpack to any size.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    png_read_info(png_, info_);
    return true;
  }

  bool ReadRgba(std::uint8_t* pixels) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;  // NOLINT(cert-err52-cpp): libpng's way.
    png_set_expand(png_);
    png_set_scale_16(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 255, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (std::size_t row = 0; row < std::size_t{height()} * passes; ++row) {
      png_read_row(png_, pixels + 4 * (row % height()) * width(), nullptr);
    }
    return true;
  }

 private:
  static void OnError(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->problem_ = message;
    png_longjmp(png, 1);
  }

  static void OnRead(png_structp png, png_bytep data, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file ends too soon");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(data), size));
  }

  std::string_view rest_;
  std::string problem_;
  png_structp png_;
  png_infop info_;
};

// The weakest channel decides a mask, so that yellow counts as much as blue.
std::uint8_t InkOf(const std::uint8_t* rgba, Kind kind) {
  const int light = kind == Kind::kMask ? std::min({rgba[0], rgba[1], rgba[2]})
                                        : (54 * rgba[0] + 183 * rgba[1] + 19 * rgba[2] + 128) / 256;
  return static_cast<std::uint8_t>(((255 - light) * rgba[3] + 127) / 255);
}

std::vector<std::uint8_t> Ink(const std::uint8_t* rgba, std::size_t pixels, Kind kind) {
  constexpr std::uint8_t kHalf = 128;
  std::vector<std::uint8_t> ink(pixels);
  bool any_dark = false;
  bool any_clear = false;
  for (std::size_t i = 0; i < pixels; ++i) {
    ink[i] = InkOf(rgba + 4 * i, kind);
    any_dark = any_dark || ink[i] >= (kind == Kind::kMask ? kHalf : 1);
    any_clear = any_clear || rgba[4 * i + 3] < kHalf;
  }
  for (std::size_t i = 0; any_clear && !any_dark && i < pixels; ++i) ink[i] = rgba[4 * i + 3];
  if (kind == Kind::kMask) {
    for (std::uint8_t& value : ink) value = value >= kHalf ? 255 : 0;
  }
  return ink;
}

struct Tap {
  std::size_t pixel;
  float weight;
};

// The pixels along one axis that make a texel: those whose middles it holds, if it is the larger.
std::vector<Tap> TapsOf(std::uint32_t texel, std::uint32_t texels, std::uint32_t pixels,
                        bool interpolate) {
  const double scale = static_cast<double>(pixels) / texels;
  const auto whole = [](double place) { return static_cast<std::size_t>(place); };
  if (scale < 1 && !interpolate) return {{whole((texel + 0.5) * scale), 1}};
  if (scale < 1) {
    const double place = std::clamp((texel + 0.5) * scale - 0.5, 0.0, pixels - 1.0);
    const auto beyond = static_cast<float>(place - std::floor(place));
    return {{whole(place), 1 - beyond}, {whole(std::ceil(place)), beyond}};
  }
  const std::size_t first = whole(std::ceil(texel * scale - 0.5) + 0.5);
  const std::size_t end = whole(std::ceil((texel + 1.0) * scale - 0.5));
  std::vector<Tap> taps;
  taps.reserve(end - first);
  for (std::size_t i = first; i < end; ++i)
    taps.push_back({i, 1 / static_cast<float>(end - first)});
  return taps;
}

}  // namespace

bool LooksLikeImage(std::string_view bytes, const std::string& file_name) {
  std::string name = file_name;
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  return bytes.starts_with("\x89P") || !OtherFormat(bytes).empty() || name.ends_with(".png") ||
         name.ends_with(".bmp") || name.ends_with(".svg");
}

Bitmap DecodePng(std::string_view bytes, Kind kind, const std::string& file_name) {
  CheckFile(bytes, file_name);
  PngReader reader(bytes);
  const auto damaged = [&] {
    return Invalid("{} is damaged or cut short: {}", file_name, reader.problem());
  };
  if (!reader.ReadHeader()) throw damaged();
  const std::uint64_t pixels = std::uint64_t{reader.width()} * reader.height();
  if (pixels > kMostImagePixels || std::max(reader.width(), reader.height()) > kLongestSide) {
    throw Error(Error::Code::kTooLarge,
                "{} has {}x{} pixels, and an image may have as many as 8192x8192, with at most {} "
                "a side; scale it down",
                file_name, reader.width(), reader.height(), kLongestSide);
  }
  Bitmap bitmap{kind, reader.width(), reader.height(), std::vector<std::uint8_t>(4 * pixels)};
  if (!reader.ReadRgba(bitmap.values.data())) throw damaged();
  if (kind != Kind::kRgba) bitmap.values = Ink(bitmap.values.data(), pixels, kind);
  return bitmap;
}

void Resample(const Bitmap& bitmap, std::uint32_t width, std::uint32_t height,
              std::span<float> texels) {
  const bool mask = bitmap.kind == Kind::kMask;
  const std::size_t channels = bitmap.channels();
  std::vector<std::vector<Tap>> columns(width);
  for (std::uint32_t x = 0; x < width; ++x) columns[x] = TapsOf(x, width, bitmap.width, !mask);

  std::vector<float> row(channels * bitmap.width);
  auto texel = texels.begin();
  for (std::uint32_t y = 0; y < height; ++y) {
    std::ranges::fill(row, 0.0F);
    for (const auto [source, weight] : TapsOf(y, height, bitmap.height, !mask)) {
      const std::uint8_t* values = &bitmap.values[source * row.size()];
      for (std::size_t i = 0; i < row.size(); ++i) row[i] += weight * static_cast<float>(values[i]);
    }
    for (std::size_t i = 0; i < channels * width; ++i) {
      float sum = 0;
      for (const auto [source, weight] : columns[i / channels]) {
        sum += weight * row[source * channels + i % channels];
      }
      *texel++ = mask ? static_cast<float>(sum > 0) : sum / 255;
    }
  }
}

}  // namespace throng::formats
