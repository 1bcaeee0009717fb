#pragma once

#include <string>

#include "client/cli/options.h"
#include "client/lib/video/picture_options.h"
#include "throng/v1/view.pb.h"

namespace throng::cli {

// It has a camera only if the user gave a part of one, so that otherwise the scene's applies.
v1::View MakeView(const ViewOptions& options);

// For a still picture at this path. It takes after a PNG source, as far as its format can.
client::PictureOptions StillOptions(const ViewOptions& options, const std::string& path);

}  // namespace throng::cli
