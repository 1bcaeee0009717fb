// jpeglib.h uses FILE without including this.
#include <cstdio>
// jerror.h needs this one's settings.
#include <jpeglib.h>
// The codes of errors and warnings.
#include <jerror.h>

#include <array>
#include <csetjmp>

#include "server/pictures/orientation.h"
#include "server/pictures/readers.h"

namespace throng::formats {
namespace {

// Encoders write about ten. Each takes a pass over the whole picture, yet may be a few bytes long.
constexpr int kMostScans = 100;

class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = Stop;
    errors_.emit_message = OnMessage;
  }
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;

  std::uint32_t width() const { return jpeg_.image_width; }
  std::uint32_t height() const { return jpeg_.image_height; }
  bool cmyk() const { return jpeg_.num_components == 4; }

  bool ReadHeader(std::string_view bytes) {
    if (setjmp(exit_) != 0) return false;  // NOLINT(cert-err52-cpp): libjpeg's way.
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_set_marker_processor(&jpeg_, JPEG_APP0 + 1, OnApp1);
    jpeg_read_header(&jpeg_, TRUE);
    return true;
  }

  // As RGBA, or as CMYK if that is what it holds.
  bool ReadPixels(std::uint8_t* pixels) {
    if (setjmp(exit_) != 0) return false;  // NOLINT(cert-err52-cpp): libjpeg's way.
    jpeg_.out_color_space = cmyk() ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_.progress = &progress_;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < height()) {
      JSAMPROW row = pixels + std::size_t{4} * width() * jpeg_.output_scanline;
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    jpeg_finish_decompress(&jpeg_);
    return true;
  }

  std::string_view exif() const { return exif_; }

  // Why one of the above returned false.
  Error Problem(const std::string& file_name) {
    if (jpeg_.input_scan_number > kMostScans) {
      return Error(Error::Code::kTooLarge,
                   "{} has more than {} progressive scans; save it again as an ordinary JPEG",
                   file_name, kMostScans);
    }
    std::array<char, JMSG_LENGTH_MAX> cause{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&jpeg_), cause.data());
    if (errors_.msg_code == JERR_BAD_PRECISION || errors_.msg_code == JERR_SOF_UNSUPPORTED) {
      return Invalid("{} is a rare kind of JPEG ({}); save it as a PNG", file_name, cause.data());
    }
    return DamagedPicture(file_name, cause.data());
  }

 private:
  static JpegReader& Of(j_common_ptr jpeg) { return *static_cast<JpegReader*>(jpeg->client_data); }

  [[noreturn]] static void Stop(j_common_ptr jpeg) {
    std::longjmp(Of(jpeg).exit_, 1);  // NOLINT(cert-err52-cpp): libjpeg's way.
  }

  // After a warning libjpeg would go on, and make up what is missing. Only some cameras' oddities
  // in the header, which cost no pixels, are let pass.
  static void OnMessage(j_common_ptr jpeg, int level) {
    const int code = jpeg->err->msg_code;
    const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                          (code == JWRN_EXTRANEOUS_DATA && Of(jpeg).jpeg_.input_scan_number == 0);
    if (level < 0 && !harmless) Stop(jpeg);
  }

  static void OnProgress(j_common_ptr jpeg) {
    if (Of(jpeg).jpeg_.input_scan_number > kMostScans) Stop(jpeg);
  }

  // jpeg_save_markers would keep them all, in time that grows with the square of their number.
  static boolean OnApp1(j_decompress_ptr jpeg) {
    const std::string_view rest(reinterpret_cast<const char*>(jpeg->src->next_input_byte),
                                jpeg->src->bytes_in_buffer);
    const auto byte = [&](std::size_t place) { return static_cast<std::uint8_t>(rest[place]); };
    // The length counts its own two bytes.
    const std::size_t length = rest.size() < 2 ? 0 : 256 * byte(0) + byte(1);
    if (length < 2 || length > rest.size()) ERREXIT(jpeg, JERR_INPUT_EOF);
    std::string_view& exif = static_cast<JpegReader*>(jpeg->client_data)->exif_;
    if (exif.empty() && rest.substr(2).starts_with(kExifMark)) exif = rest.substr(2, length - 2);
    jpeg->src->skip_input_data(jpeg, static_cast<long>(length));
    return TRUE;
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  jpeg_progress_mgr progress_{.progress_monitor = OnProgress};
  std::jmp_buf exit_{};
  std::string_view exif_;
};

// As browsers do, this follows Adobe, whose files have 255 for no ink.
void CmykToRgba(std::vector<std::uint8_t>& values) {
  for (std::size_t pixel = 0; pixel < values.size(); pixel += 4) {
    for (std::size_t i = pixel; i < pixel + 3; ++i) {
      values[i] = static_cast<std::uint8_t>((values[i] * values[pixel + 3] + 127) / 255);
    }
    values[pixel + 3] = 255;
  }
}

}  // namespace

bool IsJpeg(std::string_view bytes) { return bytes.starts_with("\xff\xd8\xff"); }

StoredPicture ReadJpeg(std::string_view bytes, const std::string& file_name) {
  JpegReader reader;
  if (!reader.ReadHeader(bytes)) {
    // libjpeg has a limit of its own, and ours says more.
    CheckPictureSize(reader.width(), reader.height(), file_name);
    throw reader.Problem(file_name);
  }
  StoredPicture picture{.bitmap = BlankRgba(reader.width(), reader.height(), file_name),
                        .exif = std::string(reader.exif()),
                        .photograph = true};
  if (!reader.ReadPixels(picture.bitmap.values.data())) throw reader.Problem(file_name);
  if (reader.cmyk()) CmykToRgba(picture.bitmap.values);
  return picture;
}

}  // namespace throng::formats
