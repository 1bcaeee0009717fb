#include "server/compiler/kernel_cache.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "tests/server/harness.h"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using model::KernelCache;
using testing::ElementsAre;
using testing::IsEmpty;

class KernelsOnDisk : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  const fs::path root_ = fs::path(testing::TempDir()) / ("kernels-" + std::to_string(getpid()));
};

TEST_F(KernelsOnDisk, AreFoundByTheSameBuildAndKeyAlone) {
  KernelCache(root_, "one").Keep("move", {1, 2, 3});
  EXPECT_THAT(KernelCache(root_, "one").Find("move"), ElementsAre(1, 2, 3));
  EXPECT_THAT(KernelCache(root_, "one").Find("draw"), IsEmpty());
  EXPECT_THAT(KernelCache(root_, "two").Find("move"), IsEmpty());
}

TEST_F(KernelsOnDisk, AreIgnoredWhenDamaged) {
  const KernelCache cache(root_, "one");
  for (const int length : {0, 3, 4, 12, 20}) {
    cache.Keep("move", {1, 2, 3});
    const fs::path file = *fs::directory_iterator(*fs::directory_iterator(root_));
    fs::resize_file(file, length);
    EXPECT_THAT(cache.Find("move"), IsEmpty()) << length;
  }
}

TEST_F(KernelsOnDisk, AreKeptForAFewBuildsOnly) {
  for (int build = 0; build < 9; ++build) KernelCache(root_, std::to_string(build)).Keep("a", {1});
  EXPECT_EQ(std::distance(fs::directory_iterator(root_), {}), 4);
}

TEST_F(KernelsOnDisk, AreDoneWithoutWhereNothingCanBeWritten) {
  std::ofstream(root_) << "a file, not a folder";
  const KernelCache cache(root_, "one");
  cache.Keep("move", {1, 2, 3});
  EXPECT_THAT(cache.Find("move"), IsEmpty());
}

}  // namespace
}  // namespace throng::test
