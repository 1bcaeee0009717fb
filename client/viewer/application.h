#pragma once

namespace throng::viewer {

// Shows the window that the command line asks for until it is closed. Returns the exit status.
int RunApplication(int argc, char** argv);

}  // namespace throng::viewer
