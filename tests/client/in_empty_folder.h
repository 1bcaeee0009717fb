#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <random>
#include <set>
#include <string>

namespace throng::client {

// Runs a test in a folder of its own, and afterwards restores the variables that it has set.
class InEmptyFolder : public testing::Test {
 protected:
  InEmptyFolder() {
    std::filesystem::create_directory(folder_);
    std::filesystem::current_path(folder_);
  }
  ~InEmptyFolder() override {
    for (const auto& [name, value] : usual_variables_) Put(name, value);
    std::filesystem::current_path(usual_folder_);
    std::filesystem::remove_all(folder_);
  }

  const std::filesystem::path& folder() const { return folder_; }

  void SetVariable(const std::string& name, const std::string& value) {
    const char* const usual = std::getenv(name.c_str());
    usual_variables_.try_emplace(name, usual != nullptr ? usual : "");
    Put(name, value);
  }
  // Keeps the other folders, where Windows finds a program's libraries.
  void PutFirstOnPath(const std::filesystem::path& first) {
    const char separator = std::filesystem::path::preferred_separator == '/' ? ':' : ';';
    SetVariable("PATH", first.string() + separator + std::getenv("PATH"));
  }

  static void Spit(const std::filesystem::path& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  static std::string Slurp(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }
  using Names = std::set<std::filesystem::path>;
  static Names NamesHere() {
    Names names;
    for (const auto& entry : std::filesystem::directory_iterator(".")) {
      names.insert(entry.path().filename());
    }
    return names;
  }

 private:
  static void Put(const std::string& name, const std::string& value) {
#ifdef _WIN32
    _putenv_s(name.c_str(), value.c_str());
#else
    setenv(name.c_str(), value.c_str(), /*overwrite=*/1);
#endif
  }

  const std::filesystem::path usual_folder_ = std::filesystem::current_path();
  const std::filesystem::path folder_ = canonical(std::filesystem::temp_directory_path()) /
                                        ("throng test " + std::to_string(std::random_device()()));
  std::map<std::string, std::string> usual_variables_;
};

// The message of the Error that the action throws.
template <typename Error, typename Action>
std::string MessageOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

// It has all the bytes that a stream in text mode would change.
inline std::string EveryByte(int times) {
  std::string bytes;
  for (int i = 0; i < 256 * times; ++i) bytes += static_cast<char>(i);
  return bytes + "\r\n";
}

}  // namespace throng::client
