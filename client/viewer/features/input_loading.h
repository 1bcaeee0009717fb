#pragma once

#include <QString>
#include <string>

#include "client/viewer/features/feature.h"

namespace throng::viewer {

// For file dialogs.
inline constexpr const char* kTablePatterns = "*.csv *.tsv *.txt *.dat *.gz *.npy *.npz";

// Reads a file into a kind, a set of links or another input of the simulation that is shown. If a
// table could be read in another way, it asks. The workbench must be a feature's own.
void LoadInput(const Workbench& bench, const std::string& input, const QString& path);
// The same for a table or an array, which asks what it holds unless the model leaves no doubt.
void LoadTable(const Workbench& bench, const QString& path);

}  // namespace throng::viewer
