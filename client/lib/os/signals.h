#pragma once

#include <functional>

namespace throng::client::os {

// Ctrl-C, Ctrl-Break, SIGTERM or the loss of the terminal calls `stop`, so that the program can
// unwind and keep its work. If the user then insists, `abandon` is called. Both run on a thread of
// their own. Call this before any other thread starts.
void OnInterruption(std::function<void()> stop, std::function<void()> abandon);

// After these, a write past the limit on a file's size, or to a pipe that nobody reads, fails like
// one to a full disk. Otherwise it would end the process.
void SurviveFileSizeLimit();
void SurviveBrokenPipes();

}  // namespace throng::client::os
