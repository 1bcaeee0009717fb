#pragma once

// A real server and a client of it, for tests of the API.

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <future>
#include <memory>
#include <optional>
#include <thread>

#include "server/rpc/server.h"
#include "tests/server/harness.h"
#include "throng/v1/service.grpc.pb.h"

namespace throng::test {

using Stub = v1::ThrongService::Stub;
using testing::HasSubstr;

inline constexpr const char* kSmall = "agents=700 width=61 height=47";
inline constexpr std::uint64_t kEndless = std::uint64_t{1} << 50;

// Physarum without the server, on a device of its own.
inline Sim Reference(const std::string& params = kSmall, std::uint64_t seed = 0) {
  return Sim("physarum", params, {.seed = seed, .machine = &FastMachine()});
}

// A call that cannot hang the test run.
struct Context : grpc::ClientContext {
  Context() { set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2)); }
};

inline bool Eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 6000; ++attempt) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

class Watcher {
 public:
  Watcher(Stub& stub, const std::string& name, int width = 96, int height = 64)
      : stream_(stub.Watch(&context_)) {
    v1::WatchRequest request;
    request.set_name(name);
    request.mutable_view()->set_width(width);
    request.mutable_view()->set_height(height);
    Send(request);
  }
  ~Watcher() { context_.TryCancel(); }

  void Send(const v1::WatchRequest& request) { stream_->Write(request); }

  void Ack(const v1::Frame& frame) {
    v1::WatchRequest request;
    request.set_ack(frame.sequence());
    Send(request);
  }

  // Skips other news. An empty message means that the stream has ended.
  v1::WatchResponse Next(v1::WatchResponse::NewsCase kind) {
    v1::WatchResponse response;
    while (stream_->Read(&response)) {
      if (response.news_case() == kind) return response;
    }
    return {};
  }

  v1::Frame NextFrame() { return Next(v1::WatchResponse::kFrame).frame(); }

  grpc::Status Finish() {
    Next(v1::WatchResponse::NEWS_NOT_SET);
    return stream_->Finish();
  }

 private:
  Context context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>> stream_;
};

class Api : public testing::Test {
 protected:
  static grpc::ChannelArguments Direct() {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    return arguments;
  }

  // Makes a call about a simulation. Its status is left in status_.
  template <typename Request, typename Response>
  Response Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const std::string& name, Request request = {}) {
    request.set_name(name);
    Context context;
    Response response;
    status_ = (stub_.*method)(&context, request, &response);
    return response;
  }

  void Create(const std::string& name, const std::string& params = kSmall,
              const std::string& model = "physarum") {
    v1::CreateSimulationRequest request;
    request.mutable_scene()->set_model(model);
    *request.mutable_scene()->mutable_params() = ParseValues(params);
    Call(&Stub::CreateSimulation, name, request);
    ASSERT_TRUE(status_.ok()) << status_.error_message();
  }

  static v1::StepRequest Steps(const std::string& name, std::uint64_t steps) {
    v1::StepRequest request;
    request.set_name(name);
    request.set_steps(steps);
    request.set_include_hash(true);
    return request;
  }

  v1::Simulation Step(const std::string& name, std::uint64_t steps) {
    return Call(&Stub::Step, name, Steps(name, steps)).simulation();
  }

  v1::Simulation Get(const std::string& name) {
    return Call(&Stub::GetSimulation, name).simulation();
  }

  // Returns once the steps are under way.
  std::future<grpc::Status> StepWithoutEnd(const std::string& name, Context& context) {
    auto call = std::async(std::launch::async, [this, name, &context] {
      v1::StepResponse response;
      return stub_.Step(&context, Steps(name, kEndless), &response);
    });
    EXPECT_TRUE(Eventually([&] { return Get(name).state() == v1::Simulation::STATE_STEPPING; }));
    return call;
  }

  v1::Simulation Create(const std::string& name, const v1::Scene& scene) {
    v1::CreateSimulationRequest request;
    *request.mutable_scene() = scene;
    return Call(&Stub::CreateSimulation, name, request).simulation();
  }

  void Set(const std::string& name, const std::string& params, bool reset = false) {
    v1::SetParametersRequest request;
    *request.mutable_change()->mutable_params() = ParseValues(params);
    request.mutable_change()->set_reset(reset);
    Call(&Stub::SetParameters, name, request);
  }

  void Point(const std::string& name, const std::string& tool, double x = 0, double y = 0,
             int steps = 0) {
    v1::UseToolRequest request;
    request.mutable_pointer()->set_tool(tool);
    request.mutable_pointer()->set_x(x);
    request.mutable_pointer()->set_y(y);
    request.mutable_pointer()->set_steps(steps);
    Call(&Stub::UseTool, name, request);
    ASSERT_TRUE(status_.ok()) << status_.error_message();
  }

  // Joins the data of a download.
  template <typename Request, typename Response>
  std::string Download(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                           grpc::ClientContext*, const Request&),
                       const std::string& name, Request request = {}) {
    request.set_name(name);
    Context context;
    const auto reader = (stub_.*method)(&context, request);
    std::string data;
    for (Response piece; reader->Read(&piece);) data += piece.data();
    status_ = reader->Finish();
    return data;
  }

  template <typename Request, typename Response>
  Response Upload(std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                               Response*),
                  Request request, const std::string& data) {
    constexpr std::size_t kPiece = 100'000;
    Context context;
    Response response;
    const auto writer = (stub_.*method)(&context, &response);
    for (std::size_t sent = 0; sent <= data.size(); sent += kPiece, request.Clear()) {
      request.set_data(data.substr(sent, kPiece));
      writer->Write(request);
    }
    writer->WritesDone();
    status_ = writer->Finish();
    return response;
  }

  std::string Save(const std::string& name, bool recording = false) {
    v1::SaveSimulationRequest request;
    request.set_recording(recording);
    return Download(&Stub::SaveSimulation, name, request);
  }

  v1::Simulation Load(const std::string& name, const std::string& file) {
    v1::LoadSimulationRequest request;
    request.set_name(name);
    request.set_file_name("saved.throng");
    return Upload(&Stub::LoadSimulation, request, file).simulation();
  }

  v1::WriteInputResponse WriteInput(const std::string& name, const std::string& input,
                                    const std::string& file) {
    v1::WriteInputRequest request;
    request.set_name(name);
    request.set_input(input);
    request.set_file_name("birds.csv");
    request.set_path("/studio/data/birds.csv");
    return Upload(&Stub::WriteInput, request, file);
  }

  v1::Scene Parse(const std::string& file) {
    v1::ParseSceneRequest request;
    request.set_file_name("scene.toml");
    return Upload(&Stub::ParseScene, request, file).scene();
  }

  // Replaces the server by one with these options.
  void Restart(rpc::ServerOptions options = {}, const Machine& machine = DefaultMachine()) {
    options.address = "127.0.0.1:0";
    server_.emplace(machine.device, options);
    channel_ =
        grpc::CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), Direct());
    std::destroy_at(&stub_);
    std::construct_at(&stub_, channel_);
  }

  std::optional<rpc::Server> server_{std::in_place, DefaultMachine().device,
                                     rpc::ServerOptions{.address = "127.0.0.1:0"}};
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateCustomChannel(server_->address(), grpc::InsecureChannelCredentials(), Direct());
  Stub stub_{channel_};
  grpc::Status status_;
};

}  // namespace throng::test
