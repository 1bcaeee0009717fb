#pragma once

#include <cstddef>
#include <string>

namespace throng::formats {

// A flat array of numbers or booleans in NumPy's .npy format.
class NpyColumn {
 public:
  // Throws Error, which starts with `title`, if the file holds anything else.
  NpyColumn(std::string file, const std::string& title);

  std::size_t rows() const { return (file_.size() - start_) / width_; }
  // In the fewest digits that read back as the same number.
  void AppendCell(std::size_t row, std::string& text) const;

 private:
  std::string file_;
  // Where the values start.
  std::size_t start_ = 0;
  // NumPy's letter: b, i, u or f.
  char kind_ = 0;
  std::size_t width_ = 0;
  bool big_endian_ = false;
};

}  // namespace throng::formats
