#pragma once

#include <string>
#include <string_view>

namespace throng {

// The text as one line of valid UTF-8 that cannot steer a terminal or reorder what stands around
// it. Tabs and line breaks become spaces, and other control characters and stray bytes become '?'.
std::string Printable(std::string_view text);

// The same, as the content of an XML element or of an attribute in double quotes.
std::string XmlText(std::string_view text);

}  // namespace throng
