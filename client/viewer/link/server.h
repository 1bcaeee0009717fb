#pragma once

#include <vector>

#include "client/viewer/logic/destination.h"
#include "throng/v1/model.pb.h"
#include "throng/v1/simulation.pb.h"

namespace throng::viewer {

// A server that has answered.
struct Server {
  Destination destination;
  v1::ServerInfo info;
  bool watch_only = false;
  std::vector<v1::Model> models;
};

}  // namespace throng::viewer
