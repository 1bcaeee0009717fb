// Tokens, for every call that the server's reflection service lists.

#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/unknown_field_set.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include <map>
#include <set>

#include "tests/server/api/api.h"

namespace throng::test {
namespace {

// Any other call, a new one too, must be refused to a watcher.
const std::set<std::string> kReadOnly = {
    "GetServerInfo", "ListModels",     "GetModel",   "GetSimulation",  "ListSimulations",
    "RenderImage",   "StreamStats",    "ReadAgents", "ReadGrid",       "GetAgent",
    "SaveScene",     "SaveSimulation", "Watch",      "GetModelSource", "MeasureNetwork",
    "ReadLinks",     "ReadTable"};

// The fields of a message with this number.
std::vector<std::string> FieldsIn(const std::string& message, int number) {
  google::protobuf::UnknownFieldSet fields;
  EXPECT_TRUE(fields.ParseFromString(message));
  std::vector<std::string> found;
  for (int i = 0; i < fields.field_count(); ++i) {
    if (fields.field(i).number() == number) found.emplace_back(fields.field(i).length_delimited());
  }
  return found;
}

class Access : public Api {
 protected:
  Access() {
    rpc::ServerOptions options{.tokens = {{"full-secret"}, {"view-secret", /*watch_only=*/true}}};
    options.allow_model_upload = true;
    Restart(options);
  }

  // On the wire, a call of any kind is a stream each way. Returns the first answer.
  std::string CallRaw(const std::string& method, const std::string& request,
                      const std::string& authorization = "") {
    using Stream = grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>;
    Context context;
    if (!authorization.empty()) context.AddMetadata("authorization", authorization);
    const std::unique_ptr<grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>> stream(
        Stream::Create(channel_.get(), {method.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING},
                       &context));
    grpc::Slice slice(request);
    stream->Write(grpc::ByteBuffer(&slice, 1));
    stream->WritesDone();
    std::string first;
    for (grpc::ByteBuffer answer; stream->Read(&answer);) {
      if (first.empty() && answer.DumpToSingleSlice(&slice).ok())
        first.assign(slice.begin(), slice.end());
    }
    status_ = stream->Finish();
    return first;
  }

  // Paths such as "/throng.v1.ThrongService/Step". The numbers are those of gRPC's
  // reflection.proto.
  std::vector<std::string> EveryMethod() {
    const auto ask = [&](char tag, const std::string& text) {
      return CallRaw("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                     std::string{tag, static_cast<char>(text.size())} + text);
    };
    std::vector<std::string> methods;
    for (const std::string& entry : FieldsIn(FieldsIn(ask(7 << 3 | 2, "*"), 6).at(0), 1)) {
      const std::string name = FieldsIn(entry, 1).at(0);
      if (name.starts_with("grpc.")) continue;
      google::protobuf::FileDescriptorProto file;
      EXPECT_TRUE(
          file.ParseFromString(FieldsIn(FieldsIn(ask(4 << 3 | 2, name), 4).at(0), 1).at(0)));
      for (const auto& service : file.service()) {
        for (const auto& method : service.method())
          methods.push_back(fmt::format("/{}/{}", name, method.name()));
      }
    }
    EXPECT_GT(methods.size(), kReadOnly.size());
    return methods;
  }

  static bool Admitted(const grpc::Status& status) {
    return !std::set{grpc::UNAUTHENTICATED, grpc::PERMISSION_DENIED, grpc::UNIMPLEMENTED}.contains(
        status.error_code());
  }
};

TEST_F(Access, EveryCallNeedsAValidToken) {
  for (const std::string& method : EveryMethod()) {
    for (const char* wrong :
         {"", "Bearer", "Bearer full", "Bearer full-secret2", "full-secret", "Basic full-secret"}) {
      CallRaw(method, "", wrong);
      EXPECT_EQ(status_.error_code(), grpc::UNAUTHENTICATED) << method << " with " << wrong;
    }
    CallRaw(method, "", "bearer full-secret");
    EXPECT_TRUE(Admitted(status_)) << method;
  }
}

TEST_F(Access, AWatchOnlyTokenChangesNothing) {
  for (const std::string& method : EveryMethod()) {
    CallRaw(method, "", "Bearer view-secret");
    if (kReadOnly.contains(method.substr(method.rfind('/') + 1))) {
      EXPECT_TRUE(Admitted(status_)) << method;
    } else {
      EXPECT_EQ(status_.error_code(), grpc::PERMISSION_DENIED) << method;
    }
  }
  v1::StreamStatsRequest recorded;
  recorded.set_every(1);
  CallRaw("/throng.v1.ThrongService/StreamStats", recorded.SerializeAsString(),
          "Bearer view-secret");
  EXPECT_EQ(status_.error_code(), grpc::PERMISSION_DENIED);
}

TEST_F(Access, AWatchOnlyTokenSeesFramesButSendsNoCommand) {
  const auto call = [&](const std::string& method, const google::protobuf::Message& request) {
    return CallRaw("/throng.v1.ThrongService/" + method, request.SerializeAsString(),
                   "Bearer full-secret");
  };
  v1::CreateSimulationRequest create;
  create.set_name("a");
  create.mutable_scene()->set_model("physarum");
  *create.mutable_scene()->mutable_params() = ParseValues(kSmall);
  call("CreateSimulation", create);
  v1::SaveSceneRequest history;
  history.set_name("a");
  history.set_history(true);
  const std::string before = call("SaveScene", history);

  std::vector<v1::Command> commands(3);
  *commands[0].mutable_parameters()->mutable_params() = ParseValues("decay=0.9");
  commands[1].mutable_pointer()->set_tool(
      DefaultMachine().library.model("physarum").tools(0).name());
  commands[2].mutable_restart()->set_seed(5);
  for (const v1::Command& command : commands) {
    Context context;
    context.AddMetadata("authorization", "Bearer view-secret");
    const auto stream = stub_.Watch(&context);
    v1::WatchRequest request;
    request.set_name("a");
    request.mutable_view()->set_width(32);
    request.mutable_view()->set_height(32);
    *request.mutable_command() = command;
    stream->Write(request);
    std::string refusal;
    bool shown = false;
    for (v1::WatchResponse news; (refusal.empty() || !shown) && stream->Read(&news);) {
      refusal += news.receipt().error();
      shown = shown || news.has_frame();
    }
    EXPECT_THAT(refusal, HasSubstr("may only watch"));
    EXPECT_TRUE(shown);
    context.TryCancel();
  }
  EXPECT_EQ(call("SaveScene", history), before);
}

TEST_F(Access, CallsEndWhenTheirTokenLosesItsRights) {
  std::map<std::string, Context> contexts;
  const auto as = [&](const std::string& call, const std::string& token) {
    contexts[call].AddMetadata("authorization", "Bearer " + token);
    return &contexts[call];
  };
  server_->ReplaceTokens({{"kept"}, {"revoked"}, {"lowered"}});
  v1::CreateSimulationRequest create;
  create.set_name("a");
  create.mutable_scene()->set_model("physarum");
  *create.mutable_scene()->mutable_params() = ParseValues(kSmall);
  v1::CreateSimulationResponse created;
  ASSERT_TRUE(stub_.CreateSimulation(as("create", "kept"), create, &created).ok());

  v1::WriteInputRequest piece;
  piece.set_name("a");
  piece.set_input("agents");
  piece.set_data("x\n1\n");
  v1::WriteInputResponse written;
  const auto upload = stub_.WriteInput(as("upload", "revoked"), &written);
  upload->Write(piece);
  v1::WatchRequest look;
  look.set_name("a");
  look.mutable_view()->set_width(32);
  look.mutable_view()->set_height(32);
  v1::WatchResponse news;
  std::map<std::string, decltype(stub_.Watch(nullptr))> watchers;
  for (const char* token : {"kept", "revoked", "lowered"}) {
    watchers[token] = stub_.Watch(as(token, token));
    ASSERT_TRUE(watchers[token]->Write(look) && watchers[token]->Read(&news));
  }
  auto stepping = std::async(std::launch::async, [&, context = as("step", "revoked")] {
    v1::StepResponse response;
    return stub_.Step(context, Steps("a", kEndless), &response);
  });
  const auto await_state = [&](v1::Simulation::State state) {
    while (watchers["kept"]->Read(&news)) {
      if (news.simulation().state() == state) return true;
    }
    return false;
  };
  ASSERT_TRUE(await_state(v1::Simulation::STATE_STEPPING));

  server_->ReplaceTokens({{"kept"}, {"lowered", /*watch_only=*/true}});
  const auto end_of = [&](const std::string& token) {
    while (watchers[token]->Read(&news)) continue;
    return watchers[token]->Finish();
  };
  upload->WritesDone();
  for (const grpc::Status& status : {stepping.get(), end_of("revoked"), upload->Finish()}) {
    EXPECT_EQ(status.error_code(), grpc::UNAUTHENTICATED) << status.error_message();
  }
  EXPECT_EQ(end_of("lowered").error_code(), grpc::PERMISSION_DENIED);
  ASSERT_TRUE(await_state(v1::Simulation::STATE_PAUSED));
  EXPECT_EQ(news.simulation().params().at("agents").number_value(), 700);
  contexts["kept"].TryCancel();
}

}  // namespace
}  // namespace throng::test
