#include "server/codecs/svg_file.h"

#include <fmt/format.h>

#include <iterator>

#include "server/base/printable.h"

namespace throng::stream {
namespace {

// In pixels.
constexpr double kLineTolerance = 0.1;
constexpr double kMillimetresPerInch = 25.4;

std::string SvgLength(std::uint32_t pixels, double dpi) {
  if (dpi == 0) return std::to_string(pixels);
  return fmt::format("{:.4f}mm", pixels * kMillimetresPerInch / dpi);
}

std::string SvgStart(const SvgFile::Page& page) {
  std::string text = fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" )"
      R"(xmlns:sodipodi="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd" )"
      R"(width="{}" height="{}" viewBox="0 0 {} {}")",
      SvgLength(page.width, page.dpi), SvgLength(page.height, page.dpi), page.width, page.height);
  if (!page.ground) return text + ">\n";
  return text + fmt::format(R"( style="background-color:#{0:06x}">
<sodipodi:namedview pagecolor="#{0:06x}"/>
)",
                            *page.ground);
}

}  // namespace

std::size_t SvgFile::Add(std::size_t pen, const Polyline& line) {
  std::string& layer = layers_[pen];
  layer += "<polyline points=\"";
  const Polyline kept = Simplified(line, kLineTolerance);
  for (const auto& [x, y] : kept) {
    fmt::format_to(std::back_inserter(layer), "{:.2f},{:.2f} ", x, y);
  }
  layer.back() = '"';
  layer += "/>\n";
  return kept.size();
}

// Plotting programs choose a layer by the number that its label starts with.
std::string SvgFile::Finish() && {
  std::string file = SvgStart(page_);
  for (std::size_t pen = 0; pen < layers_.size(); ++pen) {
    if (layers_[pen].empty()) continue;
    file += fmt::format(
        R"(<g id="layer{0}" inkscape:groupmode="layer" inkscape:label="{0} {1}" fill="none" )"
        R"(stroke="#{2:06x}" stroke-width="{3:.2f}" stroke-linecap="round" stroke-linejoin="round">)"
        "\n",
        pen + 1, XmlText(page_.pens[pen].name), page_.pens[pen].colour, page_.line_width);
    file += std::exchange(layers_[pen], {});
    file += "</g>\n";
  }
  file += "</svg>\n";
  return file;
}

}  // namespace throng::stream
