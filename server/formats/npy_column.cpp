#include "server/formats/npy_column.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

#include "server/base/error.h"

namespace throng::formats {
namespace {

constexpr auto kTypes = std::to_array<std::string_view>(
    {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"});

std::uint64_t BitsOf(std::string_view bytes, bool big_endian) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bits = bits << 8 | static_cast<std::uint8_t>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return bits;
}

float FromHalf(std::uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<float>(bits & 1023);
  float size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

void Append(auto number, std::string& text) {
  std::array<char, 32> digits{};
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

// Empty unless both are there.
std::string_view Between(std::string_view text, std::string_view before, char after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  const std::size_t end = text.find(after);
  return end == std::string_view::npos ? "" : text.substr(0, end);
}

// What arrays of a type that is not read hold.
std::string_view Describe(std::string_view type) {
  if (type.starts_with('O')) return "pickled Python objects";
  if (type.starts_with('U') || type.starts_with('S')) return "text";
  if (type.starts_with('M') || type.starts_with('m')) return "dates or durations";
  if (type.starts_with('c')) return "complex numbers";
  return "values of an unusual type";
}

}  // namespace

NpyColumn::NpyColumn(std::string file, const std::string& title) : file_(std::move(file)) {
  const auto damaged = [&] { return Invalid("{} is damaged or cut short", title); };
  // The mark, two bytes of version, the header's length, and the header, which is a Python dict:
  // {'descr': '<f4', 'fortran_order': False, 'shape': (3,), }
  const std::string_view bytes = file_;
  if (bytes.size() < 12 || !bytes.starts_with("\x93NUMPY")) throw damaged();
  const std::size_t length_bytes = bytes[6] == 1 ? 2 : 4;
  const std::size_t length = BitsOf(bytes.substr(8, length_bytes), /*big_endian=*/false);
  start_ = 8 + length_bytes + length;
  if (start_ > bytes.size()) throw damaged();
  std::string header(bytes.substr(8 + length_bytes, length));
  std::erase(header, ' ');

  if (header.find("'descr':[") != std::string::npos) {
    throw Invalid("{} holds records; save each of their fields as an array of its own", title);
  }
  const std::string_view descr = Between(header, "'descr':'", '\'');
  if (descr.find_first_of("<>|") != 0 || header.find("'shape':(") == std::string::npos) {
    throw damaged();
  }
  const std::string_view type = descr.substr(1);
  if (std::ranges::find(kTypes, type) == kTypes.end()) {
    throw Invalid("{} holds {}; leave it out, or save it as integers or floats of up to 64 bits",
                  title, Describe(type));
  }
  big_endian_ = descr[0] == '>';
  kind_ = type[0];
  width_ = type[1] - '0';

  const std::string_view shape = Between(header, "'shape':(", ')');
  if (!shape.ends_with(',')) {
    throw Invalid(
        "{} has the shape ({:.40}); save one flat array for each column, as "
        "numpy.savez(file, x=..., y=...) does",
        title, shape);
  }
  if (shape != fmt::format("{},", rows()) || (bytes.size() - start_) % width_ != 0) throw damaged();
}

void NpyColumn::AppendCell(std::size_t row, std::string& text) const {
  const std::uint64_t bits = BitsOf({&file_[start_ + row * width_], width_}, big_endian_);
  if (kind_ == 'b') return Append(bits == 0 ? 0 : 1, text);
  if (kind_ == 'u') return Append(bits, text);
  if (kind_ == 'i') {
    const std::size_t spare = 64 - 8 * width_;
    return Append(static_cast<std::int64_t>(bits << spare) >> spare, text);
  }
  if (width_ == 2) return Append(FromHalf(bits), text);
  if (width_ == 4) return Append(std::bit_cast<float>(static_cast<std::uint32_t>(bits)), text);
  Append(std::bit_cast<double>(bits), text);
}

}  // namespace throng::formats
