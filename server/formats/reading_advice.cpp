#include "server/formats/reading_advice.h"

#include "server/formats/toml_writer.h"

namespace throng::formats {

Error AdvisedError::InSceneTerms(const std::string& input) const {
  v1::Reading reading = advice_.reading();
  for (auto& [field, header] : *reading.mutable_columns()) {
    if (header.empty()) header.append("HEADER");
  }
  return Invalid("{}; a scene reads it with {} = {} under [reading]", what(), input,
                 ToInlineToml(reading));
}

v1::ReadingAdvice AdviseFitting(const std::string& cause) {
  v1::ReadingAdvice advice;
  advice.set_cause(cause);
  advice.mutable_reading()->set_fit(true);
  return advice;
}

}  // namespace throng::formats
