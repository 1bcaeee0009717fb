#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace throng::gateway {

// The files of the page, ready to be sent.
class PageFiles {
 public:
  struct File {
    const char* type;
    std::string etag;
    std::string_view plain;
    std::string gzipped;
  };

  PageFiles();

  // Takes the path of a URL. Null if there is no such file.
  const File* Find(std::string_view path) const;

 private:
  std::map<std::string, File, std::less<>> files_;
};

}  // namespace throng::gateway
