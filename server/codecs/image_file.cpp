#include "server/codecs/image_file.h"

#include <fmt/format.h>
#include <png.h>

#include <cstddef>
#include <new>
#include <stdexcept>

#include "server/codecs/webp.h"

namespace throng::stream {
namespace {

// Shorter text is not compressed, so that `strings` and `grep` can read it.
constexpr std::size_t kLongestPlainText = 8192;

// libpng's simplified API cannot write text.
class PngWriter {
 public:
  PngWriter() {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  ~PngWriter() { png_destroy_write_struct(&png_, &info_); }
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;

  std::string Write(const engine::Picture& picture, std::span<const formats::PngText> texts) && {
    std::string file;
    png_set_write_fn(png_, &file, OnWrite, [](png_structp) {});
    const std::size_t width = picture.view.width();
    png_set_IHDR(png_, info_, width, picture.view.height(), 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    for (auto [keyword, text] : texts) {
      const png_text chunk{.compression = text.size() > kLongestPlainText
                                              ? PNG_ITXT_COMPRESSION_zTXt
                                              : PNG_ITXT_COMPRESSION_NONE,
                           .key = keyword.data(),
                           .text = text.data()};
      png_set_text(png_, info_, &chunk, 1);
    }
    png_write_info(png_, info_);
    // png_set_sRGB would put this before the texts, which clients expect right after the header.
    const png_byte intent = PNG_sRGB_INTENT_PERCEPTUAL;
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>("sRGB"), &intent, 1);

    // Leaves out the alpha channel.
    png_set_filler(png_, 0, PNG_FILLER_AFTER);
    const auto rgba = picture.pixels.contents<png_byte>();
    for (std::size_t row = 0; row < picture.view.height(); ++row) {
      png_write_row(png_, &rgba[4 * width * row]);
    }
    png_write_end(png_, nullptr);
    return file;
  }

 private:
  static void OnError(png_structp, png_const_charp message) {
    throw std::runtime_error(fmt::format("PNG encoding failed: {}", message));
  }

  static void OnWrite(png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
  }

  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, OnError, nullptr);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

std::string EncodeImage(const engine::Picture& picture, v1::ImageFormat format,
                        std::span<const formats::PngText> texts) {
  if (format == v1::IMAGE_FORMAT_WEBP) return EncodeWebpImage(picture);
  if (format != v1::IMAGE_FORMAT_RGBA) return PngWriter().Write(picture, texts);
  const auto bytes = picture.pixels.contents<char>();
  return {bytes.begin(), bytes.end()};
}

}  // namespace throng::stream
