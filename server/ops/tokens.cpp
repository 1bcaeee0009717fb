#include "server/ops/tokens.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <sstream>
#include <string>
#include <utility>

#include "server/base/error.h"
#include "server/ops/text_file.h"

namespace throng::ops {
namespace {

// It must fit in gRPC's 8 KiB of metadata.
constexpr std::size_t kLongestToken = 4096;

std::vector<std::string> WordsBeforeComment(const std::string& line) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> word && !word.starts_with('#');) words.push_back(word);
  return words;
}

bool IsView(const std::string& word) { return strcasecmp(word.c_str(), "view") == 0; }

rpc::Token ParseToken(const std::vector<std::string>& words, const std::string& place) {
  const std::string& secret = words.front();
  if (IsView(secret)) throw Invalid("{}: `view` must come after a token", place);
  if (words.size() > 2 || (words.size() == 2 && !IsView(words.back()))) {
    throw Invalid("{}: only `view` or a # comment may follow a token, which has no spaces", place);
  }
  if (!std::ranges::all_of(secret, [](unsigned char c) { return std::isgraph(c) != 0; })) {
    throw Invalid("{}: a token may hold only ASCII letters, digits and punctuation", place);
  }
  if (secret.size() > kLongestToken) {
    throw Invalid("{}: a token may have at most {} characters", place, kLongestToken);
  }
  return {.secret = secret, .watch_only = words.size() == 2};
}

}  // namespace

std::vector<rpc::Token> ReadTokenFile(const std::filesystem::path& path) {
  std::vector<rpc::Token> tokens;
  std::istringstream lines(ReadSmallText(path, "token file"));
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string place = fmt::format("{}:{}", path.string(), ++number);
    const std::vector<std::string> words = WordsBeforeComment(line);
    if (words.empty()) continue;
    rpc::Token token = ParseToken(words, place);
    const auto earlier = std::ranges::find(tokens, token.secret, &rpc::Token::secret);
    if (earlier == tokens.end()) {
      tokens.push_back(std::move(token));
    } else if (earlier->watch_only != token.watch_only) {
      throw Invalid("{}: this token is listed both with and without `view`", place);
    }
  }
  return tokens;
}

}  // namespace throng::ops
