# Most of a file's compile time goes to the headers of Protocol Buffers, gRPC and Qt. With
# THRONG_PRECOMPILE, which the release preset sets, each large target parses them once.

function(throng_precompile)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TARGETS;HEADERS")
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      target_precompile_headers(${target} PRIVATE <algorithm> <filesystem> <functional> ${arg_HEADERS})
      # Lets ccache see the use of a precompiled header.
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
    endif()
  endforeach()
endfunction()

if(THRONG_PRECOMPILE)
  set(messages <throng/v1/checkpoint.pb.h> <throng/v1/manifest.pb.h> <throng/v1/simulation.pb.h>
               <throng/v1/view.pb.h> <fmt/format.h>)
  set(service <throng/v1/service.grpc.pb.h> <fmt/format.h>)
  throng_precompile(TARGETS throng_model throng_formats throng_engine throng_stream HEADERS ${messages})
  throng_precompile(TARGETS throng_rpc throng_client throng_batch throng_cli stream_benchmark
                    HEADERS ${service})
  throng_precompile(TARGETS throng_viewer HEADERS ${service} <QtWidgets>)
  throng_precompile(TARGETS engine_tests models_tests HEADERS ${messages} <gmock/gmock.h>)
  throng_precompile(TARGETS api_tests HEADERS ${service} ${messages} <gmock/gmock.h>)
  throng_precompile(TARGETS viewer_test HEADERS ${service} <QtWidgets> <QTest> <gtest/gtest.h>)
endif()
