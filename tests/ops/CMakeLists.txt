add_executable(doctor_test doctor_test.cpp)
target_link_libraries(doctor_test PRIVATE throng_doctor GTest::gmock_main)
# Any real library can stand in for a driver.
add_library(stand_in_driver MODULE stand_in_driver.cpp)
add_dependencies(doctor_test stand_in_driver)
target_compile_definitions(doctor_test PRIVATE STAND_IN_DRIVER="$<TARGET_FILE:stand_in_driver>")
add_test(NAME ops.doctor COMMAND doctor_test)

find_package(Vulkan REQUIRED)
add_library(faulty_layer MODULE faulty_layer.cpp)
target_link_libraries(faulty_layer PRIVATE Vulkan::Headers)

throng_pytest_suites()
