#include "client/lib/upload.h"

#include <cstddef>
#include <memory>
#include <stop_token>
#include <utility>

#include "client/lib/paths.h"
#include "client/lib/upload_pace.h"

namespace throng::client {
namespace {

// A stop cancels the call only while pieces are being sent. After the last, the server may act on
// the file anyway, and the caller has to learn of that.
template <typename Request, typename Response>
Response Upload(const Remote& remote,
                std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                             Response*),
                Request piece, InputFile& file) {
  piece.set_file_name(file.path() == "-" ? "standard input" : ValidUtf8(file.path()));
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
  remote.connection().Check(writer->Finish());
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

v1::Simulation WriteInput(const Remote& remote, const std::string& simulation,
                          const std::string& input, InputFile& file, const Warn& warn,
                          bool more_files) {
  auto request = Named<v1::WriteInputRequest>(simulation);
  request.set_input(input);
  request.set_more_files(more_files);
  if (IsLasting(file.path())) request.set_path(AbsolutePath(file.path()));
  const v1::WriteInputResponse response = Upload(remote, &Stub::WriteInput, request, file);
  for (const std::string& warning : response.warnings()) warn(warning);
  return response.simulation();
}

}  // namespace throng::client
