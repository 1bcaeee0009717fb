#pragma once

// The ending of a file's name means its format.

#include <initializer_list>
#include <string>
#include <string_view>

namespace throng::client {

// Throws InputError if the path's ending is that of a known format, and not one of `valid`. An
// ending that promises no format, such as .txt or .dat, passes. `what` is like "a table".
void RefuseOtherFormats(const std::string& path, std::string_view what,
                        std::initializer_list<std::string_view> valid);

}  // namespace throng::client
