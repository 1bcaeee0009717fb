#include "server/ensemble/run_list.h"

#include <tuple>

#include "server/base/name_lookup.h"
#include "server/formats/reading_advice.h"

namespace throng::ensemble {
namespace {

constexpr std::size_t kMostRuns = 1'000'000;
constexpr std::size_t kMostParsedFiles = 32;

}  // namespace

void RunList::Add(const v1::EnsembleRun& run) {
  if (runs_.size() == kMostRuns) {
    throw Error(Error::Code::kTooLarge, "an ensemble may have up to {} runs", kMostRuns);
  }
  runs_.push_back(run.SerializeAsString());
}

void RunList::Add(const v1::EnsembleFile& piece) {
  const auto [file, first] = files_.try_emplace(piece.path(), piece);
  if (!first) file->second.mutable_data()->append(piece.data());
}

void RunList::CheckFiles(const v1::Scene& scene) const {
  const auto require = [&](const std::string& input, const google::protobuf::Value& value) {
    if (!value.has_string_value() || files_.contains(value.string_value())) return;
    throw Invalid("the input {} is {}, but no file with that path was sent", Quoted(input),
                  Quoted(value.string_value()));
  };
  for (std::size_t number = 0; number < size(); ++number) {
    const v1::EnsembleRun run = (*this)[number];
    for (const auto& [input, value] : run.inputs()) require(input, value);
    for (const auto& [input, value] : scene.inputs()) {
      if (!run.inputs().contains(input)) require(input, value);
    }
  }
}

v1::EnsembleRun RunList::operator[](std::size_t number) const {
  v1::EnsembleRun run;
  // We serialised it ourselves.
  std::ignore = run.ParseFromString(runs_[number]);
  return run;
}

const engine::InputFile& RunList::Parse(const engine::Program& program, const v1::Scene& scene,
                                        const std::string& input) {
  const std::pair key(input, scene.inputs().at(input).string_value());
  if (const auto known = parsed_.find(key); known != parsed_.end()) return known->second;
  if (parsed_.size() == kMostParsedFiles) parsed_.clear();

  const v1::EnsembleFile& file = files_.at(key.second);
  v1::GivenInput source;
  source.set_name(input);
  source.set_file_name(FileLabel(file.file_name()));
  if (scene.reading().contains(input)) *source.mutable_reading() = scene.reading().at(input);
  try {
    return parsed_.emplace(key, engine::ParseInput(program, source, file.data())).first->second;
  } catch (const formats::AdvisedError& error) {
    throw error.InSceneTerms(input);
  }
}

}  // namespace throng::ensemble
