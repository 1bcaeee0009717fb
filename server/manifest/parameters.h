#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/base/error.h"
#include "server/manifest/parameter_value.h"
#include "throng/v1/model.pb.h"

namespace throng::model {

using Values = google::protobuf::Map<std::string, google::protobuf::Value>;

// The full keys of a parameter or stat: "decay", or "speed.0", "speed.1", ...
std::vector<std::string> KeysOf(const v1::Model& model, const std::string& name, v1::Per per);

// The parameter of a key: "speed" for "speed.0".
std::string_view NameIn(std::string_view key);

// The parameters that a size expression mentions.
std::vector<std::string_view> NamesIn(std::string_view expression);

// A change that is refused for its key or its value.
class KeyError : public Error {
 public:
  KeyError(std::string_view key, const Error& cause) : Error(cause), key_(key) {}

  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

// A valid value for every parameter of a model, which must outlive it.
class Parameters {
 public:
  // The model's defaults, or one of its presets.
  explicit Parameters(const v1::Model& model, std::string_view preset = {});

  // A copy with some values changed. Throws Error for the first that is not valid.
  Parameters With(const Values& asked) const;
  // The new values, by full key, of the parameters that these changes scale and do not set.
  Values ScaledBy(const Values& changes) const;
  // A copy that keeps the values of `running` for parameters that need a reset, and for those that
  // one of them scales while it waits.
  Parameters UntilReset(const Parameters& running) const;
  // New values for the parameters that have a mutate range.
  Values Mutation(std::uint64_t seed) const;

  Values values() const;
  std::vector<std::string> NamesThatDiffer(const Parameters& other) const;
  // The value of a parameter, or that for its first species.
  const Numbers& ValueOf(std::string_view name) const { return values_[IndexOf(name)][0]; }
  const std::string& Choice(std::string_view name) const;
  // The value of a bool parameter, or true for an empty name.
  bool IsOn(std::string_view name) const { return name.empty() || Size(name) != 0; }

  // A size expression is a sum of products of constants and parameters. A parameter with a value
  // for each species counts as their sum, or for Reach as the greatest.
  double Size(std::string_view expression) const;
  double Reach(const google::protobuf::RepeatedPtrField<std::string>& expressions) const;
  // Its value for each species in turn, or just one without species.
  std::vector<double> SizeForEach(std::string_view expression) const;
  // "width = 1024, height = 512": the values behind an expression, for messages.
  std::string Explain(std::string_view expression) const;

  // The contents of the uniform block `look` or `params`. Each value takes 16 bytes.
  std::vector<std::uint32_t> Pack(bool look) const;

 private:
  int IndexOf(std::string_view name) const;
  void Set(std::string_view key, const google::protobuf::Value& value);
  void SetNested(int index, const std::string& key, std::size_t first, std::size_t count,
                 const google::protobuf::Value& value);
  // `combine` turns the values of one parameter into a number.
  double Evaluate(std::string_view expression,
                  const std::function<double(const std::vector<Numbers>&)>& combine) const;

  const v1::Model* model_;
  // By parameter, then in the order of KeysOf.
  std::vector<std::vector<Numbers>> values_;
};

}  // namespace throng::model
