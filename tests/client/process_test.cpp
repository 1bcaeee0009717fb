#include "client/lib/os/process.h"

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include "client/lib/os/environment.h"
#include "client/lib/os/programs.h"
#include "client/lib/os/terminal.h"
#include "tests/client/in_empty_folder.h"

namespace throng::client::os {
namespace {

using Kind = Process::Kind;
using Lines = std::vector<std::string>;
using ProcessTest = InEmptyFolder;

std::string Helper() { return FindSibling("client_test_helper").value().string(); }

Lines LinesOf(const Process& process) {
  Lines lines;
  while (const auto line = process.ReadLine()) lines.push_back(*line);
  return lines;
}

std::string RelayedBy(Process& relay, const std::string& bytes) {
  auto written = std::async(std::launch::async, [&] {
    EXPECT_TRUE(relay.Write(bytes));
    relay.CloseInput();
  });
  std::string received;
  std::vector<char> buffer(4096);
  while (const std::size_t count = relay.Read(buffer)) received.append(buffer.data(), count);
  return received;
}

TEST_F(ProcessTest, ArgumentsArriveAsTheyWereGiven) {
  const Lines words = {"two words", "",  R"(say "hi")", R"(C:\a b\)", R"(\\"\)", "%PATH%", "$HOME",
                       "a&b|c>d^",  "*", "it's",        "\t",         "Czirók",  "群れ🐝"};
  Lines command = {Helper(), "echo"};
  command.insert(command.end(), words.begin(), words.end());
  for (const Kind kind : {Kind::kFilter, Kind::kInteractive, Kind::kTunnel}) {
    EXPECT_EQ(LinesOf(Process(command, kind)), words);
  }
}

TEST_F(ProcessTest, BytesPassUnchangedAndApartFromMessages) {
  const std::string bytes = EveryByte(10'000);
  Process relay({Helper(), "copy"}, Kind::kRelay);
  EXPECT_TRUE(RelayedBy(relay, bytes) == bytes);
  EXPECT_EQ(LinesOf(relay), Lines{"copying"});
}

TEST_F(ProcessTest, DuplicatesOfTheStandardStreamsAreBinary) {
  Process relay({Helper(), "copy-duplicates"}, Kind::kRelay);
  EXPECT_EQ(RelayedBy(relay, EveryByte(1)), EveryByte(1));
}

TEST_F(ProcessTest, AFilterEndsWithItsInputWhileAnotherRuns) {
  Process first({Helper(), "copy"}, Kind::kFilter);
  const Process second({Helper(), "copy"}, Kind::kFilter);
  EXPECT_TRUE(first.Write("no end of line"));
  first.CloseInput();
  EXPECT_EQ(LinesOf(first), (Lines{"copying", "no end of line"}));
  EXPECT_EQ(first.Wait(), std::nullopt);
}

TEST_F(ProcessTest, AFailureHasItsCauseAndStatus) {
  Process process({Helper(), "fail"}, Kind::kFilter);
  EXPECT_EQ(process.ReadFirstLine(), "the cause");
  EXPECT_FALSE(process.Write(EveryByte(10'000)));
  EXPECT_EQ(process.Wait(), "exit status 3");
}

TEST_F(ProcessTest, KillEndsIt) {
  Process process({Helper(), "tick", "ticks"}, Kind::kFilter);
  ASSERT_EQ(process.ReadLine(), "ready");
  process.Kill();
  EXPECT_EQ(process.ReadLine(), std::nullopt);
  EXPECT_TRUE(process.Wait().value().starts_with("Killed"));
}

TEST_F(ProcessTest, AnInteractiveOneIsAskedToEndAndCanCleanUp) {
  // On Windows the asking needs a console, which a filter always has.
  const Process parent({Helper(), "interrupt-child"}, Kind::kFilter);
  EXPECT_EQ(LinesOf(parent), (Lines{"ready", "succeeded", "interrupted"}));
}

TEST_F(ProcessTest, CtrlCAsksTheProgramToStopAndSparesItsChild) {
  const Process parent({Helper(), "press-ctrl-c"}, Kind::kFilter);
  EXPECT_EQ(LinesOf(parent), (Lines{"copying", "interrupted", "still there"}));
}

TEST_F(ProcessTest, AChildEndsWhenItsParentDies) {
  Process parent({Helper(), "abandon", "ticks"}, Kind::kFilter);
  EXPECT_EQ(LinesOf(parent), Lines{"ready"});
  std::uintmax_t ticks = 0;
  do {
    ticks = std::filesystem::file_size("ticks");
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  } while (std::filesystem::file_size("ticks") != ticks);
  EXPECT_LT(ticks, 10'000U);
}

TEST_F(ProcessTest, ANameIsLookedForOnPathAndNotInThePresentFolder) {
  std::filesystem::path copy = folder() / "Czirók's helper";
  copy += std::filesystem::path(Helper()).extension();
  std::filesystem::copy_file(Helper(), copy);
  const Lines command = {"Czirók's helper", "echo", "found"};
  EXPECT_EQ(FindOnPath(command[0]), std::nullopt);
  EXPECT_THROW(Process(command, Kind::kFilter), std::system_error);

  PutFirstOnPath(folder());
  EXPECT_EQ(FindOnPath(command[0]), copy);
  EXPECT_EQ(LinesOf(Process(command, Kind::kFilter)), Lines{"found"});
}

TEST_F(ProcessTest, APipeIsNoTerminal) {
  EXPECT_EQ(LinesOf(Process({Helper(), "is-at-terminal"}, Kind::kFilter)), Lines{"no"});
}

TEST_F(ProcessTest, ADefaultLeavesTheUsersValueAlone) {
  SetDefaultVariable("THRONG_TEST_DEFAULT", "first");
  SetDefaultVariable("THRONG_TEST_DEFAULT", "second");
  EXPECT_STREQ(std::getenv("THRONG_TEST_DEFAULT"), "first");
}

TEST_F(ProcessTest, QuotedTextStaysText) {
#ifdef _WIN32
  EXPECT_EQ(QuoteForShell("it's; $a ’b"), "'it''s; $a ’’b'");
#else
  const std::string text = "it's; $a `b` \\";
  const Process shell({"sh", "-c", "printf %s " + QuoteForShell(text)}, Kind::kFilter);
  EXPECT_EQ(shell.ReadLine(), text);
#endif
}

}  // namespace
}  // namespace throng::client::os
