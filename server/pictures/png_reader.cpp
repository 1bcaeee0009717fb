#include <png.h>

#include <csetjmp>
#include <new>

#include "server/pictures/readers.h"

namespace throng::formats {
namespace {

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
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                reinterpret_cast<png_const_bytep>("eXIf"), 1);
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

  // It may follow the pixels. Since those are whole, a fault after them is let pass.
  std::string ReadExif() {
    // NOLINTNEXTLINE(cert-err52-cpp): libpng's way.
    if (setjmp(png_jmpbuf(png_)) == 0) png_read_end(png_, info_);
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &exif) == 0) return {};
    return {reinterpret_cast<const char*>(exif), size};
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

}  // namespace

StoredPicture ReadPng(std::string_view bytes, const std::string& file_name) {
  PngReader reader(bytes);
  if (!reader.ReadHeader()) throw DamagedPicture(file_name, reader.problem());
  StoredPicture picture{.bitmap = BlankRgba(reader.width(), reader.height(), file_name)};
  if (!reader.ReadRgba(picture.bitmap.values.data())) {
    throw DamagedPicture(file_name, reader.problem());
  }
  picture.exif = reader.ReadExif();
  return picture;
}

}  // namespace throng::formats
