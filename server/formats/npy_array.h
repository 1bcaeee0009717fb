#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace throng::formats {

bool IsNpy(std::string_view bytes);

// An array of numbers or booleans in NumPy's .npy format. An index counts its values in row-major
// order, whichever order the file has.
class NpyArray {
 public:
  // Throws Error, which starts with `title`, if the file holds anything else.
  NpyArray(std::string file, const std::string& title);

  // Outermost first.
  const std::vector<std::uint64_t>& shape() const { return shape_; }
  // As Python writes it, such as "(3,2)".
  std::string ShapeText() const;
  std::size_t size() const { return (file_.size() - start_) / width_; }

  // Integers past 2^53 are rounded.
  double At(std::size_t index) const;
  // In the fewest digits that read back as the same number.
  void AppendCell(std::size_t index, std::string& text) const;
  // Such as "[2, 0]".
  std::string Subscript(std::size_t index) const;

 private:
  // Calls `take` with the value in the C++ type that suits it.
  auto Visit(std::size_t index, const auto& take) const;
  std::size_t PlaceInFile(std::size_t index) const;

  std::string file_;
  // Where the values start.
  std::size_t start_ = 0;
  // NumPy's letter: b, i, u or f.
  char kind_ = 0;
  std::size_t width_ = 0;
  bool big_endian_ = false;
  bool fortran_order_ = false;
  std::vector<std::uint64_t> shape_;
};

}  // namespace throng::formats
