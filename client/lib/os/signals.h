#pragma once

#include <functional>

namespace throng::client::os {

// Ctrl-C, Ctrl-Break, SIGTERM or the loss of the terminal calls `stop`, so that the program can
// unwind and keep its work. If the user then insists, `abandon` is called. Both run on a thread of
// their own. Call this before any other thread starts.
void OnInterruption(std::function<void()> stop, std::function<void()> abandon);

// Whether the program's caller had a pipe to each of its three standard streams, and has closed
// them all. That is the only sign of the end of an ssh that asked for no terminal. Under nohup it
// is never so.
bool HasCallerHungUp();

// After these, a write past the limit on a file's size, or to a pipe that nobody reads, fails like
// one to a full disk. Otherwise it would end the process.
void SurviveFileSizeLimit();
void SurviveBrokenPipes();

}  // namespace throng::client::os
