#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/base/limits.h"
#include "server/base/workers.h"

namespace throng::rpc {

struct Token {
  std::string secret;
  bool watch_only = false;
};

struct ServerOptions {
  // HOST:PORT, where port 0 picks a free one.
  std::string address = "127.0.0.1:7464";
  // PEM text. Both are empty for plaintext.
  std::string tls_certificate;
  std::string tls_key;
  // With any, they alone decide who is served. With none, the caller's account does.
  std::vector<Token> tokens;
  // If not empty, the members of this group are served beside the server's own account.
  std::string group;
  // Whether, without tokens, anyone who reaches the port may do anything.
  bool allow_anonymous = false;
  Limits limits;
  // If not empty, the models in its folders are offered beside the built-in ones.
  std::filesystem::path models_dir;
  // Whether clients and checkpoints may bring models, which are code.
  bool allow_model_upload = false;
  // If not empty, simulations are kept here and come back on start.
  std::filesystem::path data_dir;
  Seconds checkpoint_interval{300};
};

}  // namespace throng::rpc
