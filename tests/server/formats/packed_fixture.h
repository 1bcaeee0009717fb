#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <string>

namespace throng::formats {

// The folder's make.py shows what each holds.
inline std::string Fixture(const std::string& name) {
  std::ifstream file(FIXTURES_FOLDER "/packed/" + name, std::ios::binary);
  EXPECT_TRUE(file) << name;
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace throng::formats
