#pragma once

#include <string>

#include "throng/v1/checkpoint.pb.h"

// The paths of a client's model folder and input files. The server holds them whole, but people
// publish the files that it writes, so those get only the way from their own `folder`, or a bare
// name. All of this works on the text alone, for the client may be another machine, or on Windows.
namespace throng::formats {

// The bare name if there is no folder or no way from it, or if the way names someone's home.
std::string PathInScene(const std::string& path, const std::string& folder);

// As in a scene. But a checkpoint opens without these files, so it also does without a way through
// the root, which would spell out the whole path.
void MakePathsRelative(v1::Checkpoint& header, const std::string& folder);
// Undoes that. Bare names stay as they are, and so does everything if the folder is empty.
void MakePathsAbsolute(v1::Checkpoint& header, const std::string& folder);

}  // namespace throng::formats
