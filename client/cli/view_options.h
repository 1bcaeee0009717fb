#pragma once

#include <optional>
#include <string>

#include "client/cli/options.h"
#include "throng/v1/view.pb.h"

namespace throng::cli {

// It has a camera only if the user gave a part of one, so that otherwise the scene's applies.
v1::View MakeView(const ViewOptions& options);

// The size of the picture at this path, if it is a PNG file that a view could match.
std::optional<Size> SizeOfPng(const std::string& path);

}  // namespace throng::cli
