// The other program in the tests of processes. Its first argument says what it does.
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include "client/lib/os/files.h"
#include "client/lib/os/process.h"
#include "client/lib/os/programs.h"
#include "client/lib/os/signals.h"
#include "client/lib/os/terminal.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

namespace os = throng::client::os;

std::string Self() { return os::FindSibling("client_test_helper").value().string(); }

void Say(const std::string& line, std::FILE* stream = stdout) {
  std::fputs((line + '\n').c_str(), stream);
  std::fflush(stream);
}

void Copy(std::FILE* from, std::FILE* to) {
  for (int c = 0; (c = std::fgetc(from)) != EOF;) std::fputc(c, to);
}

// For all programs at this terminal. It must be a filter, which has no others but its children.
void PressCtrlC() {
#ifdef _WIN32
  SetConsoleCtrlHandler(nullptr, FALSE);
  GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
#else
  kill(0, SIGINT);
#endif
}

void AwaitInterruption(const std::function<void()>& cause) {
  static std::promise<void> interrupted;
  os::OnInterruption([] { interrupted.set_value(); }, [] { std::_Exit(1); });
  cause();
  interrupted.get_future().wait();
  Say("interrupted");
}

void InterruptChild() {
  os::Process child({Self(), "await-interruption"}, os::Process::Kind::kInteractive);
  Say(child.ReadLine().value());
  Say(child.Wait().value_or("succeeded"));
  Say(child.ReadFirstLine());
}

void UseChildAfterCtrlC() {
  os::Process child({Self(), "copy"}, os::Process::Kind::kRelay);
  Say(child.ReadLine().value());
  AwaitInterruption(PressCtrlC);
  child.Write("still there");
  child.CloseInput();
  std::string answer(64, '\0');
  answer.resize(child.Read(answer));
  Say(answer);
}

// Counts in a file for as long as it lives, which is at most some minutes.
void Tick(const std::string& path) {
  const os::File file = os::Open(path, os::Mode::kWrite);
  Say("ready");
  for (int tick = 0; tick < 10'000; ++tick) {
    Say("", file.get());
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

// Dies without cleaning up, once a child of its own is ticking.
void Abandon(const std::string& path) {
  const os::Process child({Self(), "tick", path}, os::Process::Kind::kTunnel);
  Say(child.ReadLine().value());
  std::_Exit(0);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string task = argv[1];
  const std::vector<std::string> words(argv + 2, argv + argc);
  if (task == "copy-duplicates") {
    Copy(os::Duplicate(stdin).get(), os::Duplicate(stdout).get());
    return 0;
  }
  os::PrepareStandardStreams();
  if (task == "echo") {
    for (const std::string& word : words) Say(word);
  } else if (task == "copy") {
    Say("copying", stderr);
    Copy(stdin, stdout);
  } else if (task == "fail") {
    Say("\nthe cause\r\nan effect", stderr);
    return 3;
  } else if (task == "is-at-terminal") {
    Say(os::IsAtTerminal() || os::TerminalWidth() ? "yes" : "no");
  } else if (task == "await-interruption") {
    AwaitInterruption([] { Say("ready"); });
  } else if (task == "press-ctrl-c") {
    UseChildAfterCtrlC();
  } else if (task == "interrupt-child") {
    InterruptChild();
  } else if (task == "tick") {
    Tick(words.at(0));
  } else if (task == "abandon") {
    Abandon(words.at(0));
  }
}
