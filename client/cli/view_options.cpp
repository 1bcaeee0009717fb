#include "client/cli/view_options.h"

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "client/lib/files/input_file.h"
#include "client/lib/files/paths.h"

namespace throng::cli {

v1::View MakeView(const ViewOptions& options) {
  v1::View view;
  if (options.size) {
    view.set_width(options.size->width);
    view.set_height(options.size->height);
  }
  for (const double coordinate : options.centre) view.mutable_camera()->add_centre(coordinate);
  if (options.zoom) view.mutable_camera()->set_zoom(*options.zoom);
  if (options.yaw) view.mutable_camera()->set_yaw(*options.yaw);
  if (options.pitch) view.mutable_camera()->set_pitch(*options.pitch);
  if (options.follow) view.mutable_camera()->set_follow(*options.follow);
  return view;
}

std::optional<Size> SizeOfPng(const std::string& path) {
  // The signature and the first chunk's header. The width and the height follow, big-endian.
  using namespace std::string_view_literals;
  constexpr std::string_view kStart = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"sv;
  if (client::ExtensionOf(path) != ".png" || !client::IsLasting(path)) return std::nullopt;
  const std::string head = client::InputFile(path).Read(kStart.size() + 8);
  if (head.size() < kStart.size() + 8 || !head.starts_with(kStart)) return std::nullopt;
  const auto number = [&](std::size_t offset) {
    std::uint32_t value = 0;
    for (const char byte : head.substr(kStart.size() + offset, 4)) {
      value = value << 8 | static_cast<unsigned char>(byte);
    }
    return value;
  };
  const Size size = {.width = number(0), .height = number(4)};
  return size.IsValid() ? std::optional(size) : std::nullopt;
}

}  // namespace throng::cli
