#pragma once

#include <string>

#include "throng/v1/model.pb.h"

namespace throng::cli {

// All that a model says about itself, for a terminal.
std::string FormatManual(const v1::Model& model);
// The tables alone, for the model's page in docs/models. It links to what all models share.
std::string FormatMarkdownManual(v1::Model model);

}  // namespace throng::cli
