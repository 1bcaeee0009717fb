#include "server/formats/npy_array.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <utility>

#include "server/base/error.h"
#include "server/base/strings.h"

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

bool IsNpy(std::string_view bytes) { return bytes.starts_with("\x93NUMPY"); }

NpyArray::NpyArray(std::string file, const std::string& title) : file_(std::move(file)) {
  const auto damaged = [&] { return Invalid("{} is damaged or cut short", title); };
  // The mark, two bytes of version, the header's length, and the header, which is a Python dict:
  // {'descr': '<f4', 'fortran_order': False, 'shape': (3,), }
  const std::string_view bytes = file_;
  if (bytes.size() < 12 || !IsNpy(bytes)) throw damaged();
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
  fortran_order_ = header.find("'fortran_order':True") != std::string::npos;

  // NumPy's own limit.
  constexpr std::size_t kMostAxes = 64;
  // A double cannot wrap round, and is exact for any size that a file can have.
  double count = 1;
  for (const std::string_view part : Split(Between(header, "'shape':(", ')'), ',')) {
    if (part.empty()) continue;
    const auto extent = ParseAs<std::uint64_t>(part);
    if (!extent || shape_.size() == kMostAxes) throw damaged();
    shape_.push_back(*extent);
    count *= static_cast<double>(*extent);
  }
  if (count * static_cast<double>(width_) != static_cast<double>(bytes.size() - start_)) {
    throw damaged();
  }
}

std::string NpyArray::ShapeText() const {
  return fmt::format("({}{})", fmt::join(shape_, ","), shape_.size() == 1 ? "," : "");
}

auto NpyArray::Visit(std::size_t index, const auto& take) const {
  const std::uint64_t bits =
      BitsOf({&file_[start_ + PlaceInFile(index) * width_], width_}, big_endian_);
  if (kind_ == 'b') return take(bits == 0 ? 0 : 1);
  if (kind_ == 'u') return take(bits);
  if (kind_ == 'i') {
    const std::size_t spare = 64 - 8 * width_;
    return take(static_cast<std::int64_t>(bits << spare) >> spare);
  }
  if (width_ == 2) return take(FromHalf(bits));
  if (width_ == 4) return take(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  return take(std::bit_cast<double>(bits));
}

double NpyArray::At(std::size_t index) const {
  return Visit(index, [](auto number) { return static_cast<double>(number); });
}

void NpyArray::AppendCell(std::size_t index, std::string& text) const {
  Visit(index, [&](auto number) { Append(number, text); });
}

std::string NpyArray::Subscript(std::size_t index) const {
  std::vector<std::uint64_t> subscript(shape_.size());
  for (std::size_t axis = shape_.size(); axis-- > 0; index /= shape_[axis]) {
    subscript[axis] = index % shape_[axis];
  }
  return fmt::format("[{}]", fmt::join(subscript, ", "));
}

std::size_t NpyArray::PlaceInFile(std::size_t index) const {
  if (!fortran_order_) return index;
  std::size_t place = 0;
  for (std::size_t axis = shape_.size(); axis-- > 0; index /= shape_[axis]) {
    place = place * shape_[axis] + index % shape_[axis];
  }
  return place;
}

}  // namespace throng::formats
