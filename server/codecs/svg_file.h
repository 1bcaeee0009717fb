#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/codecs/polyline.h"

namespace throng::stream {

// An SVG file for a pen plotter: unfilled lines, in an Inkscape layer for each pen.
class SvgFile {
 public:
  // Colours are 0xrrggbb.
  struct Pen {
    std::string name;
    std::uint32_t colour = 0;
  };

  struct Page {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    // 0 leaves the size in pixels.
    double dpi = 0;
    // In pixels.
    double line_width = 1;
    // It shows on a screen, but is no shape that a plotter would draw.
    std::optional<std::uint32_t> ground;
    std::vector<Pen> pens;
  };

  explicit SvgFile(Page page) : page_(std::move(page)), layers_(page_.pens.size()) {}

  // Returns how many of its points were worth keeping.
  std::size_t Add(std::size_t pen, const Polyline& line);
  // A pen that has drawn nothing gets no layer.
  std::string Finish() &&;

 private:
  Page page_;
  std::vector<std::string> layers_;
};

}  // namespace throng::stream
