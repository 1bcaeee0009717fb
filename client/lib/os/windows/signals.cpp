#include "client/lib/os/signals.h"

#include <windows.h>

#include <atomic>
#include <utility>

namespace throng::client::os {
namespace {

struct Reactions {
  std::function<void()> stop;
  std::function<void()> abandon;
  std::atomic<bool> stopping = false;
};

// Never destroyed, because an event may come while the program exits.
Reactions& reactions = *new Reactions;

// Windows calls it on a new thread for each event.
BOOL WINAPI React(DWORD event) {
  const bool from_keyboard = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  if (!reactions.stopping.exchange(true)) {
    reactions.stop();
  } else if (from_keyboard) {
    reactions.abandon();
  }
  // When the console closes, the program ends as soon as this returns, or else after five seconds.
  if (!from_keyboard) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void OnInterruption(std::function<void()> stop, std::function<void()> abandon) {
  reactions.stop = std::move(stop);
  reactions.abandon = std::move(abandon);
  SetConsoleCtrlHandler(React, TRUE);
}

// Windows' sshd itself ends the programs of a session that is over.
bool HasCallerHungUp() { return false; }

// On Windows, such writes only ever fail.
void SurviveFileSizeLimit() {}
void SurviveBrokenPipes() {}

}  // namespace throng::client::os
