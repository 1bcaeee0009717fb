#pragma once

namespace throng::doctor {

// Prints each link from the GPU to Vulkan, with a fix for any that is broken, and then opens a
// device as the server would. Returns whether that is a GPU.
bool ExamineThisMachine();

}  // namespace throng::doctor
