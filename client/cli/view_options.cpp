#include "client/cli/view_options.h"

#include "client/lib/files/paths.h"

namespace throng::cli {

v1::View MakeView(const ViewOptions& options) {
  v1::View view;
  if (options.size || options.source_png) {
    const Size size = options.size ? *options.size : options.source_png->size;
    view.set_width(size.width);
    view.set_height(size.height);
  }
  for (const double coordinate : options.centre) view.mutable_camera()->add_centre(coordinate);
  if (options.zoom) view.mutable_camera()->set_zoom(*options.zoom);
  if (options.yaw) view.mutable_camera()->set_yaw(*options.yaw);
  if (options.pitch) view.mutable_camera()->set_pitch(*options.pitch);
  if (options.roll) view.mutable_camera()->set_roll(*options.roll);
  if (options.follow) view.mutable_camera()->set_follow(*options.follow);
  return view;
}

client::PictureOptions StillOptions(const ViewOptions& options, const std::string& path) {
  client::PictureOptions picture = options.picture;
  if (!options.source_png) return picture;
  if (options.source_png->transparent && !options.opaque) picture.transparent = true;
  if (client::ExtensionOf(path) == ".png") {
    if (!picture.bits) picture.bits = options.source_png->bits;
    if (!picture.dpi) picture.dpi = options.source_png->dpi;
  }
  return picture;
}

}  // namespace throng::cli
