find_package(OpenSSL REQUIRED)

throng_folder_library(throng_rpc)
target_link_libraries(throng_rpc PUBLIC throng_gpu PRIVATE throng_stream throng_service
                                                           gRPC::grpc++_reflection OpenSSL::Crypto)
