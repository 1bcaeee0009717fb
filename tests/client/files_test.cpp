#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "client/lib/files/input_error.h"
#include "client/lib/files/input_file.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/files.h"
#include "tests/client/in_empty_folder.h"

namespace throng::client {
namespace {

namespace fs = std::filesystem;
using FilesTest = InEmptyFolder;

#ifdef _WIN32
constexpr const char* kNullDevice = "NUL";
constexpr const char* kHomeVariable = "USERPROFILE";
#else
constexpr const char* kNullDevice = "/dev/null";
constexpr const char* kHomeVariable = "HOME";
#endif

TEST_F(FilesTest, NamesAreUtf8AndBytesStayAsTheyAre) {
  OutputFile file("群れ🐝.bin");
  file.Write(EveryByte(1));
  file.Commit();
  EXPECT_EQ(NamesHere(), Names{u"\u7FA4\u308C\U0001F41D.bin"});
  EXPECT_EQ(Slurp(u"\u7FA4\u308C\U0001F41D.bin"), EveryByte(1));
  EXPECT_EQ(InputFile("群れ🐝.bin").ReadAll(1000), EveryByte(1));
}

TEST_F(FilesTest, AnEarlierFileStaysUntilCommit) {
  Spit("a.csv", "old");
  {
    OutputFile abandoned("a.csv");
    abandoned.Write("lost");
  }
  OutputFile file("a.csv");
  file.Write("new");
  file.Flush();
  EXPECT_EQ(Slurp("a.csv"), "old");
  file.Commit();
  EXPECT_EQ(Slurp("a.csv"), "new");
  EXPECT_EQ(NamesHere(), Names{"a.csv"});
}

TEST_F(FilesTest, APartialFileEndsWhereItWasWhole) {
  Spit("a.partial.csv.gz", "an earlier one");
  OutputFile file("a.csv.gz");
  file.Write("1\n");
  file.MarkWhole();
  file.Write("lost");
  EXPECT_EQ(file.CutBack(), 2U);
  file.Write("2\n");
  file.MarkWholeBefore("end");
  file.Write("3");
  EXPECT_EQ(file.KeepPartial(), "a.partial.csv.gz");
  EXPECT_EQ(Slurp("a.partial.csv.gz"), "1\n2\n");
  EXPECT_EQ(NamesHere(), Names{"a.partial.csv.gz"});
}

// As ffmpeg and the writer of archives do.
TEST_F(FilesTest, OthersCanWriteAndShortenADraft) {
  OutputFile file("a.mp4");
  Spit(file.draft(), "a film");
  fs::resize_file(file.draft(), 3);
  file.Commit();
  EXPECT_EQ(Slurp("a.mp4"), "a f");
}

// As an editor does to save a model that is being watched.
TEST_F(FilesTest, AFileThatIsBeingReadCanBeMoved) {
  Spit("rules.glsl", "old");
  InputFile file("rules.glsl");
  fs::rename("rules.glsl", "backup");
  EXPECT_EQ(file.ReadAll(10), "old");
}

TEST_F(FilesTest, CreatingRefusesAFileThatExists) {
  Spit("a", "mine");
  EXPECT_EQ(os::Open("a", os::Mode::kCreate), nullptr);
  EXPECT_EQ(Slurp("a"), "mine");
}

TEST_F(FilesTest, RefusalsNameTheirCause) {
  fs::create_directory("folder");
  const auto reading = [](auto path) { return MessageOf<InputError>([&] { InputFile{path}; }); };
  const auto writing = [](auto path) { return MessageOf<InputError>([&] { OutputFile{path}; }); };
  EXPECT_EQ(reading("absent"), "cannot read absent: No such file or directory");
  EXPECT_EQ(reading("folder"), "cannot read folder: Is a directory");
  EXPECT_EQ(writing("absent/a"), "cannot write absent/a: No such file or directory");
  EXPECT_EQ(writing("folder"), "cannot write folder: Is a directory");
}

TEST_F(FilesTest, ADeviceIsWrittenDirectlyAndNeverReadForAScene) {
  OutputFile file(kNullDevice);
  EXPECT_TRUE(file.draft().empty());
  file.Write("nothing");
  file.Commit();
  EXPECT_EQ(NamesHere(), Names{});
  EXPECT_THROW(RefuseSpecialFile(PathFromScene("", kNullDevice)), InputError);
}

TEST_F(FilesTest, ScenesGetPathsWithSlashesAndWithoutTheUsersName) {
  fs::create_directories("ada/data");
  Spit("ada/data/food.png", "food");
  SetVariable(kHomeVariable, (folder() / "ada").string());
  const std::string path = AbsolutePath(fs::path("ada") / "data" / "food.png");
  EXPECT_TRUE(path.ends_with(folder().filename().string() + "/$USER/data/food.png")) << path;
  EXPECT_EQ(Slurp(PathFromScene("elsewhere", path)), "food");
  EXPECT_EQ(Slurp(PathFromScene("ada", R"(data\food.png)")), "food");
  EXPECT_EQ(Slurp(WithHome("~/data/food.png")), "food");
}

}  // namespace
}  // namespace throng::client
