#include "server/codecs/png_encoder.h"

#include <fmt/format.h>
#include <png.h>

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <new>
#include <stdexcept>
#include <utility>

namespace throng::stream {
namespace {

// Shorter text is not compressed, so that `strings` and `grep` can read it.
constexpr std::size_t kLongestPlainText = 8192;
constexpr double kMetresPerInch = 0.0254;

std::vector<png_byte> BigEndian(std::initializer_list<std::uint32_t> numbers) {
  std::vector<png_byte> bytes(4 * numbers.size());
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    png_save_uint_32(&bytes[4 * i], numbers.begin()[i]);
  }
  return bytes;
}

// libpng's simplified API can write neither text nor one row at a time.
class PngEncoder : public ImageEncoder {
 public:
  explicit PngEncoder(ImageHeader header) : header_(std::move(header)) {
    if (info_ == nullptr) throw std::bad_alloc();
  }
  ~PngEncoder() override { png_destroy_write_struct(&png_, &info_); }

  void AddRow(std::span<const std::uint8_t> row, std::string& file) override {
    WriteTo(file);
    if (!std::exchange(begun_, true)) WriteHeader();
    png_write_row(png_, row.data());
  }

  void Finish(std::string& file) override {
    WriteTo(file);
    png_write_end(png_, nullptr);
  }

 private:
  void WriteTo(std::string& file) {
    png_set_write_fn(png_, &file, OnWrite, [](png_structp) {});
  }

  void WriteHeader() {
    png_set_IHDR(png_, info_, header_.width, header_.height, header_.sixteen_bits ? 16 : 8,
                 header_.transparent ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    for (auto& [keyword, text] : header_.texts) {
      const png_text chunk{.compression = text.size() > kLongestPlainText
                                              ? PNG_ITXT_COMPRESSION_zTXt
                                              : PNG_ITXT_COMPRESSION_NONE,
                           .key = keyword.data(),
                           .text = text.data()};
      png_set_text(png_, info_, &chunk, 1);
    }
    png_write_info(png_, info_);

    // libpng's setters would put these before the texts, which clients expect right after the
    // header. The PNG specification gives the gAMA and cHRM that go with sRGB.
    WriteChunk("sRGB", {PNG_sRGB_INTENT_PERCEPTUAL});
    WriteChunk("gAMA", BigEndian({45455}));
    WriteChunk("cHRM", BigEndian({31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}));
    if (header_.dpi > 0) {
      const auto per_metre = static_cast<std::uint32_t>(std::lround(header_.dpi / kMetresPerInch));
      std::vector<png_byte> resolution = BigEndian({per_metre, per_metre});
      resolution.push_back(PNG_RESOLUTION_METER);
      WriteChunk("pHYs", resolution);
    }

    if (!header_.transparent) png_set_filler(png_, 0, PNG_FILLER_AFTER);
    if (header_.sixteen_bits) png_set_swap(png_);
  }

  void WriteChunk(const char* type, const std::vector<png_byte>& data) {
    png_write_chunk(png_, reinterpret_cast<png_const_bytep>(type), data.data(), data.size());
  }

  static void OnError(png_structp, png_const_charp message) {
    throw std::runtime_error(fmt::format("PNG encoding failed: {}", message));
  }

  static void OnWrite(png_structp png, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
  }

  ImageHeader header_;
  bool begun_ = false;
  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, OnError, nullptr);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

std::unique_ptr<ImageEncoder> NewPngEncoder(ImageHeader header) {
  return std::make_unique<PngEncoder>(std::move(header));
}

}  // namespace throng::stream
