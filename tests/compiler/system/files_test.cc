#include "compiler/system/files.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <utility>
#include <vector>

namespace floe {
namespace {

namespace fs = std::filesystem;

class FilesTest : public testing::Test {
 protected:
  FilesTest() {
    fs::remove_all(root_);
    fs::create_directories(root_ / "a");
    fs::create_directories(root_ / "b");
    std::ofstream(root_ / "a/x.cf") << "saved in a";
    std::ofstream(root_ / "b/x.cf") << "saved in b";
  }

  const fs::path root_ = fs::canonical(testing::TempDir()) / "floe-files";
  Files files_;
};

TEST_F(FilesTest, ABufferHidesOnlyItsOwnFileUntilItIsDropped) {
  files_.set_buffer(root_ / "a/x.cf", "unsaved");
  const Files copy = files_;
  EXPECT_EQ(*files_.read(root_ / "a/x.cf"), "unsaved");
  EXPECT_EQ(*files_.read(root_ / "b/x.cf"), "saved in b");
  files_.drop_buffer(root_ / "a/x.cf");
  EXPECT_EQ(*files_.read(root_ / "a/x.cf"), "saved in a");
  EXPECT_EQ(*copy.read(root_ / "a/x.cf"), "unsaved");
}

TEST_F(FilesTest, ABufferShowsThroughALinkToItsFolder) {
  fs::create_directory_symlink("a", root_ / "link");
  files_.set_buffer(root_ / "a/x.cf", "unsaved");
  files_.set_buffer(root_ / "link/new.cf", "new");
  EXPECT_EQ(*files_.read(root_ / "link/x.cf"), "unsaved");
  EXPECT_TRUE(files_.is_present(root_ / "a/new.cf"));
  EXPECT_FALSE(files_.is_present(root_ / "b/new.cf"));
  EXPECT_EQ(files_.sorted_entries(root_ / "a"),
            (std::vector{root_ / "a/new.cf", root_ / "a/x.cf"}));
}

TEST_F(FilesTest, ABufferShowsThroughALinkToItsFile) {
  fs::create_symlink("../a/x.cf", root_ / "b/link.cf");
  files_.set_buffer(root_ / "a/x.cf", "unsaved");
  EXPECT_EQ(*files_.read(root_ / "b/link.cf"), "unsaved");
  EXPECT_EQ(files_.stamp(root_ / "b/link.cf"), std::nullopt);
}

TEST_F(FilesTest, TheBufferOfALinkHidesItsTargetUntilItIsDropped) {
  fs::create_symlink("../a/x.cf", root_ / "b/link.cf");
  files_.set_buffer(root_ / "b/link.cf", "1");
  const Files earlier = files_;
  files_.set_buffer(root_ / "b/link.cf", "2");
  EXPECT_EQ(*files_.read(root_ / "a/x.cf"), "2");
  EXPECT_EQ(*files_.read(root_ / "b/x.cf"), "saved in b");
  EXPECT_EQ(files_.edits_since(earlier), std::vector{std::pair(earlier.buffer(root_ / "a/x.cf"),
                                                               files_.buffer(root_ / "a/x.cf"))});
  fs::remove(root_ / "b/link.cf");
  files_.drop_buffer(root_ / "b/link.cf");
  EXPECT_EQ(*files_.read(root_ / "a/x.cf"), "saved in a");
}

TEST_F(FilesTest, TellsWhichBuffersWereEdited) {
  files_.set_buffer(root_ / "a/x.cf", "1");
  files_.set_buffer(root_ / "b/x.cf", "2");
  const Files earlier = files_;
  files_.set_buffer(root_ / "b/x.cf", "3");
  const auto edits =
      files_.edits_since(earlier).value_or(std::vector<std::pair<Files::Text, Files::Text>>());
  ASSERT_EQ(edits.size(), 1);
  EXPECT_EQ(*edits[0].first + *edits[0].second, "23");
  files_.drop_buffer(root_ / "a/x.cf");
  EXPECT_EQ(files_.edits_since(earlier), std::nullopt);
}

}  // namespace
}  // namespace floe
