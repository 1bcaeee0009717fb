#pragma once

#include "client/viewer/controls/editor.h"

namespace throng::viewer {

// Makes the editor that suits the parameter's type.
Editor* MakeEditor(const Editor::Setup& setup);

}  // namespace throng::viewer
