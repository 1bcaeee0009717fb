#include "server/formats/png_text.h"

#include <zlib.h>

#include "server/base/error.h"

namespace throng::formats {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
// A chunk's length, type and CRC.
constexpr std::size_t kFramingBytes = 12;

const Bytef* BytesOf(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::size_t ReadBigEndian(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes.substr(0, 4)) number = number << 8 | byte;
  return number;
}

std::size_t Crc(std::string_view bytes) { return crc32_z(0, BytesOf(bytes), bytes.size()); }

std::optional<std::string> Inflated(std::string_view packed, std::size_t most_bytes) {
  uLongf size = most_bytes;
  std::string text(size, '\0');
  const int result =
      uncompress(reinterpret_cast<Bytef*>(text.data()), &size, BytesOf(packed), packed.size());
  if (result != Z_OK) return std::nullopt;
  text.resize(size);
  return text;
}

// What follows the keyword. Programs that rewrite a picture may choose any of the three types.
std::optional<std::string> TextIn(std::string_view type, std::string_view body,
                                  std::size_t most_bytes) {
  if (type == "tEXt") return std::string(body);
  if (body.size() < 2) return std::nullopt;
  if (type == "zTXt") return Inflated(body.substr(1), most_bytes);
  const std::size_t language_end = body.find('\0', 2);
  if (language_end == std::string_view::npos) return std::nullopt;
  const std::size_t translation_end = body.find('\0', language_end + 1);
  if (translation_end == std::string_view::npos) return std::nullopt;
  const std::string_view text = body.substr(translation_end + 1);
  return body[0] == 0 ? std::string(text) : Inflated(text, most_bytes);
}

}  // namespace

bool IsPng(std::string_view bytes) { return bytes.starts_with(kSignature); }

std::optional<std::string> FindPngText(std::string_view png, std::string_view keyword,
                                       std::size_t most_bytes, std::string_view file_name) {
  const std::string lead = std::string(keyword) + '\0';
  for (png.remove_prefix(kSignature.size()); png.size() >= kFramingBytes;) {
    const std::size_t length = ReadBigEndian(png);
    if (length > png.size() - kFramingBytes) throw Invalid("{} is truncated", file_name);
    const std::string_view type = png.substr(4, 4);
    const std::string_view data = png.substr(8, length);
    if (type == "IEND") break;
    if ((type == "iTXt" || type == "zTXt" || type == "tEXt") && data.starts_with(lead)) {
      const bool intact = Crc(png.substr(4, 4 + length)) == ReadBigEndian(png.substr(8 + length));
      auto text = intact ? TextIn(type, data.substr(lead.size()), most_bytes) : std::nullopt;
      if (!text) throw Invalid("the text '{}' in {} is damaged or too long", keyword, file_name);
      return text;
    }
    png.remove_prefix(kFramingBytes + length);
  }
  return std::nullopt;
}

}  // namespace throng::formats
