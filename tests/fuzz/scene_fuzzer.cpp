#include "server/formats/scene_file.h"
#include "tests/fuzz/fuzz.h"

namespace throng::fuzz {
namespace {

void Parse(const std::string& bytes) {
  v1::Checkpoint start;
  *start.mutable_scene() = formats::ParseScene(bytes, "fuzz.toml");
  CheckScene(start);

  // A scene that is valid must survive being saved. Its paths are the client's to resolve.
  start.mutable_scene()->clear_inputs();
  const std::string saved = formats::FormatScene(start.scene(), "");
  try {
    if (formats::FormatScene(formats::ParseScene(saved, "saved.toml"), "") != saved) std::abort();
  } catch (const Error&) {
    std::abort();
  }
}

}  // namespace
}  // namespace throng::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  return throng::fuzz::Try(throng::fuzz::Parse, data, size);
}
