# Makes a library from files in throng/v1. With GRPC, it holds their services as well.
function(throng_proto_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg GRPC "" "")
  file(GLOB every_proto CONFIGURE_DEPENDS throng/v1/*.proto)
  add_library(${target} STATIC)
  foreach(name IN LISTS arg_UNPARSED_ARGUMENTS)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/throng/v1/${name})
    set(outputs ${stem}.pb.cc ${stem}.pb.h)
    set(flags --cpp_out=${CMAKE_CURRENT_BINARY_DIR})
    if(arg_GRPC)
      list(APPEND outputs ${stem}.grpc.pb.cc ${stem}.grpc.pb.h)
      list(APPEND flags --grpc_out=${CMAKE_CURRENT_BINARY_DIR}
           --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
    endif()
    add_custom_command(
      OUTPUT ${outputs}
      COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} ${flags} throng/v1/${name}.proto
      DEPENDS ${every_proto}
      VERBATIM)
    target_sources(${target} PRIVATE ${outputs})
  endforeach()
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -w)
  # The generated files define the same private names.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
endfunction()

# The data types, for code that must not see gRPC.
throng_proto_library(throng_messages camera ensemble model network scene simulation view watch)
target_link_libraries(throng_messages PUBLIC protobuf::libprotobuf)

throng_proto_library(throng_service service GRPC)
target_link_libraries(throng_service PUBLIC throng_messages gRPC::grpc++)

if(THRONG_BUILD_CLI AND THRONG_BUILD_WEB)
  throng_proto_library(throng_relay_messages relay)
  target_link_libraries(throng_relay_messages PUBLIC protobuf::libprotobuf)
endif()

if(THRONG_BUILD_SERVER)
  throng_proto_library(throng_server_messages checkpoint manifest translator)
  target_link_libraries(throng_server_messages PUBLIC throng_messages)
endif()
