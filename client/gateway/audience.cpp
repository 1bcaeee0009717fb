#include "client/gateway/audience.h"

#include <fmt/format.h>
#include <google/protobuf/message.h>
#include <grpcpp/support/status.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "throng/v1/service.pb.h"

namespace throng::gateway {
namespace {

namespace protobuf = google::protobuf;

// The fields that a request may set.
struct OpenFields {
  // The one that names the simulation, if the method is about one.
  std::string_view simulation;
  std::set<std::string_view> others;
};

// What the API gains is closed until it is listed here. `folder` is left out because a scene's
// paths are made relative to it, so that "/" would spell them out. `shutter` and `tile_samples` are
// left out because they multiply the work of a picture.
const std::map<std::string_view, OpenFields>& OpenMethods() {
  static const std::map<std::string_view, OpenFields> kMethods = {
      {"GetServerInfo", {}},
      {"GetModel", {"simulation", {}}},
      {"GetSimulation", {"name", {"include_stats", "include_hash"}}},
      {"GetAgent", {"name", {"id", "kind", "view", "x", "y"}}},
      {"RenderImage", {"name", {"view", "format", "check_only", "transparent", "dpi"}}},
      {"SaveScene", {"name", {"history", "camera"}}},
      {"ReadAgents", {"name", {"kind"}}},
      {"ReadLinks", {"name", {"links"}}},
      {"ReadTable", {"name", {"table"}}},
      {"Watch",
       {"name", {"view", "command_id", "ack", "decode_milliseconds", "held_milliseconds"}}},
  };
  return kMethods;
}

// The server takes a link's calls for its owner's, so posters are refused here.
bool AsksForPoster(const protobuf::Message& request) {
  constexpr std::uint32_t kLargestSide = 8192;
  const auto* image = dynamic_cast<const v1::RenderImageRequest*>(&request);
  return image && std::max(image->view().width(), image->view().height()) > kLargestSide;
}

// Null if the bytes hold anything that the message does not show: a field that is unknown here but
// perhaps not to the server, or one that a repetition has replaced.
std::unique_ptr<protobuf::Message> ParseExactly(const protobuf::Descriptor& type,
                                                const std::string& bytes) {
  std::unique_ptr<protobuf::Message> message(
      protobuf::MessageFactory::generated_factory()->GetPrototype(&type)->New());
  if (!message->ParseFromString(bytes)) return nullptr;
  message->DiscardUnknownFields();
  if (message->ByteSizeLong() != bytes.size()) return nullptr;
  return message;
}

}  // namespace

bool IsOpenToAudience(const std::string& method_name) {
  return OpenMethods().contains(method_name);
}

std::optional<std::string> VetRequest(const Method& method, const std::string& request,
                                      bool is_first, const std::string& simulation) {
  const OpenFields& open = OpenMethods().at(method.name());
  const auto message = ParseExactly(*method.input_type(), request);
  if (!message || AsksForPoster(*message)) return std::nullopt;
  const protobuf::Reflection& reflection = *message->GetReflection();
  std::vector<const protobuf::FieldDescriptor*> fields;
  reflection.ListFields(*message, &fields);

  bool lacks_name = is_first && !open.simulation.empty();
  for (const protobuf::FieldDescriptor* field : fields) {
    if (field->name() == open.simulation && reflection.GetString(*message, field) == simulation) {
      lacks_name = false;
    } else if (!open.others.contains(field->name())) {
      return std::nullopt;
    }
  }
  if (lacks_name) return std::nullopt;
  // The server gets what was checked, rather than bytes that it might read otherwise.
  return message->SerializeAsString();
}

std::string CensorResponse(const Method& method, std::string response) {
  if (method.name() != "GetServerInfo") return response;
  v1::GetServerInfoResponse censored;
  censored.set_watch_only(true);
  if (v1::GetServerInfoResponse whole; whole.ParseFromString(response)) {
    v1::ServerInfo& info = *censored.mutable_info();
    info.set_version(whole.info().version());
    info.set_results_version(whole.info().results_version());
    info.mutable_device()->set_name(whole.info().device().name());
    info.mutable_device()->set_software(whole.info().device().software());
  }
  return censored.SerializeAsString();
}

Ending CensorEnding(const Method& method, const Ending& ending, const std::string& simulation) {
  Ending censored;
  censored.set_code(ending.code());
  switch (ending.code()) {
    // These speak of the request, or of the simulation itself.
    case grpc::OK:
    case grpc::INVALID_ARGUMENT:
    case grpc::OUT_OF_RANGE:
    case grpc::RESOURCE_EXHAUSTED:
    case grpc::FAILED_PRECONDITION:
    case grpc::ABORTED:
      censored.set_reason(ending.reason());
      break;
    // The server would list the simulations that it does have.
    case grpc::NOT_FOUND:
      censored.set_reason(fmt::format("there is no {}simulation '{}'",
                                      method.name() == "GetAgent" ? "such agent in the " : "",
                                      simulation));
      break;
    case grpc::UNAVAILABLE:
      censored.set_reason("the server is away");
      break;
    default:
      censored.set_reason("the server could not answer");
  }
  return censored;
}

}  // namespace throng::gateway
