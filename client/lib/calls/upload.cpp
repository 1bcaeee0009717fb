#include "client/lib/calls/upload.h"

#include <fmt/format.h>

#include <cstddef>
#include <memory>
#include <stop_token>
#include <utility>

#include "client/lib/calls/reading_options.h"
#include "client/lib/calls/upload_pace.h"
#include "client/lib/files/input_error.h"
#include "client/lib/files/paths.h"
#include "client/lib/versions.h"

namespace throng::client {
namespace {

// A stop cancels the call only while pieces are being sent. After the last, the server may act on
// the file anyway, and the caller has to learn of that.
template <typename Request, typename Response>
Response Upload(const Remote& remote,
                std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                             Response*),
                Request piece, InputFile& file) {
  remote.connection().Require(NeedOf(piece), remote.stop());
  if (piece.file_name().empty()) {
    piece.set_file_name(file.path() == "-" ? "standard input" : ValidUtf8(file.path()));
  }
  UploadPace pace;
  std::size_t size = pace.Next();
  piece.set_data(file.Read(size));
  grpc::ClientContext context;
  Response response;
  std::unique_ptr<grpc::ClientWriter<Request>> writer;
  {
    const std::stop_callback on_stop(remote.stop(), [&] { context.TryCancel(); });
    writer = (remote.connection().stub().*method)(&context, &response);
    // A write fails when the call has ended, and Finish says why.
    while (writer->Write(piece) && piece.data().size() == size) {
      piece.Clear();
      size = pace.Next();
      piece.set_data(file.Read(size));
    }
  }
  writer->WritesDone();
  const grpc::Status status = writer->Finish();
  const auto& metadata = context.GetServerTrailingMetadata();
  if (const auto entry = metadata.find("throng-advice-bin"); entry != metadata.end()) {
    v1::ReadingAdvice advice;
    if (advice.ParseFromString(std::string(entry->second.data(), entry->second.size()))) {
      throw Misread(status.error_message(), advice);
    }
  }
  remote.connection().Check(status);
  return response;
}

}  // namespace

v1::Scene ParseScene(const Remote& remote, InputFile& file) {
  return Upload(remote, &Stub::ParseScene, v1::ParseSceneRequest(), file).scene();
}

v1::Simulation LoadSimulation(const Remote& remote, v1::LoadSimulationRequest request,
                              InputFile& file) {
  if (IsLasting(file.path())) {
    request.set_folder(AbsolutePath(std::filesystem::path(file.path()).parent_path()));
  }
  return Upload(remote, &Stub::LoadSimulation, std::move(request), file).simulation();
}

v1::WriteInputResponse WriteInput(const Remote& remote, v1::WriteInputRequest request,
                                  InputFile& file) {
  if (IsLasting(file.path())) request.set_path(AbsolutePath(file.path()));
  return Upload(remote, &Stub::WriteInput, std::move(request), file);
}

v1::Simulation WriteInput(const Remote& remote, const v1::WriteInputRequest& request,
                          InputFile& file, const Warn& warn, Naming naming) {
  const auto options = [&](const v1::ReadingAdvice& advice) {
    return AsOptions(advice.reading(), naming.among_tables ? request.input() + '.' : "");
  };
  try {
    const v1::WriteInputResponse response = WriteInput(remote, request, file);
    for (const std::string& warning : response.warnings()) warn(warning);
    if (response.has_advice()) {
      warn(fmt::format("{}; to fill the world, read it with {}{}", response.advice().cause(),
                       naming.in_scene ? "fit = true under [reading], or " : "",
                       options(response.advice())));
    }
    return response.simulation();
  } catch (const Misread& misread) {
    const v1::ReadingAdvice& advice = misread.advice();
    throw InputError(
        naming.in_scene
            ? fmt::format("{}, and the command line with {}", misread.what(), options(advice))
            : fmt::format("{}; read it with {}", advice.cause(), options(advice)));
  }
}

}  // namespace throng::client
