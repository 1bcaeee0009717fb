#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "throng/v1/manifest.pb.h"

// The means of those that check a part of a manifest. Each throws Error, to which CheckManifest
// adds the line.
namespace throng::model {

void Require(bool condition, std::string_view problem);
bool IsName(std::string_view name);
// Names are pasted into GLSL, so this is also what keeps them from being code.
void CheckName(const std::string& name);
// The parameter, which may be one of the look only while drawing.
const v1::Parameter& Visible(const v1::Model& model, std::string_view name, bool drawing = false);
void CheckSize(const v1::Model& model, const std::string& expression, bool drawing = false);
// The value of the key must be empty, or name a bool parameter.
void CheckSwitch(const v1::Model& model, std::string_view key, const std::string& name,
                 bool drawing);
void CheckPer(const v1::Model& model, v1::Per per);
// `over` must name a grid of floats, or be one of the others.
void CheckDomain(const v1::Model& model, const std::string& over,
                 std::vector<std::string> others = {});
// Its own kind, and each that it is `among`, must have a position.
void CheckPositions(const v1::Model& model, const v1::Pass& pass);

}  // namespace throng::model
