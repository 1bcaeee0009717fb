#include <gtest/gtest.h>

#include <fstream>
#include <stdexcept>

#include "client/lib/files/input_error.h"
#include "client/lib/files/output_file.h"
#include "client/lib/files/paths.h"
#include "client/lib/os/files.h"
#include "tests/client/in_empty_folder.h"

namespace throng::client {
namespace {

using WindowsFilesTest = InEmptyFolder;

TEST_F(WindowsFilesTest, AFileThatAnotherProgramHoldsIsRefusedAtOnce) {
  Spit("a.csv", "old");
  const std::ifstream spreadsheet("a.csv");
  EXPECT_EQ(MessageOf<InputError>([] { OutputFile{"a.csv"}; }),
            "cannot write a.csv: Another program has it open");
}

TEST_F(WindowsFilesTest, WorkIsKeptIfItsFileIsOpenedMeanwhile) {
  Spit("a.csv", "old");
  OutputFile file("a.csv");
  file.Write("new");
  file.MarkWhole();
  const std::ifstream spreadsheet("a.csv");
  EXPECT_THROW(file.Commit(), std::runtime_error);
  EXPECT_EQ(file.KeepPartial(), "a.partial.csv");
  EXPECT_EQ(Slurp("a.partial.csv"), "new");
  EXPECT_EQ(Slurp("a.csv"), "old");
}

TEST_F(WindowsFilesTest, ASceneCannotLeadToAnotherMachine) {
  for (const char* path :
       {R"(\\localhost\share\a.png)", "//LocalHost/share/a.png", R"(\\?\UNC\localhost\share\a.png)",
        R"(\??\UNC\localhost\share\a.png)"}) {
    EXPECT_EQ(os::HostOf(path), "localhost") << path;
    EXPECT_THROW(PathFromScene("", path), InputError) << path;
  }
  for (const char* path : {R"(C:\a.png)", R"(\\?\C:\a.png)", "a.png"}) {
    EXPECT_EQ(os::HostOf(path), "") << path;
    EXPECT_FALSE(os::IsSpecial(path)) << path;
  }
}

}  // namespace
}  // namespace throng::client
