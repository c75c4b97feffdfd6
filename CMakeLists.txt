# Builds the C driver and, under pip, the Python binding. Simulators are built later, on first use.
cmake_minimum_required(VERSION 3.20)
project(sabrium LANGUAGES C)

add_library(sabrium STATIC
    host/driver/buffers.c
    host/driver/device.c
    host/driver/image.c
    host/driver/keys.c
    host/driver/message.c
    host/driver/residents.c
    host/driver/run.c
    host/driver/text.c
    host/backends/load_simulator.c
    host/backends/uio_device.c
    host/backends/uio_open.c)
set_target_properties(sabrium PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
target_include_directories(sabrium PUBLIC host/driver/include)
target_compile_options(sabrium PRIVATE -Wall -Wextra)
target_link_libraries(sabrium PUBLIC ${CMAKE_DL_LIBS})

if(NOT SKBUILD)
    return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
add_custom_command(
    OUTPUT _native.c
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/host/driver/emit_binding.py" _native.c
    DEPENDS host/driver/emit_binding.py host/driver/include/sabrium.h host/driver/include/sabrium_simulator.h
        host/driver/include/sabrium_uio.h
    VERBATIM)
Python_add_library(_native MODULE WITH_SOABI "${PROJECT_BINARY_DIR}/_native.c")
target_link_libraries(_native PRIVATE sabrium)
install(TARGETS _native DESTINATION sabrium)

# A wheel carries what programs and simulators are built from. An editable install reads it from the checkout.
if(NOT SKBUILD_STATE STREQUAL "editable")
    install(DIRECTORY bsv programs DESTINATION sabrium/_data
        FILES_MATCHING REGEX "\\.(bsv|v|f|flags|sasm)$" PATTERN "__pycache__" EXCLUDE)
    install(DIRECTORY host/backends DESTINATION sabrium/_data/host)
    install(DIRECTORY host/driver/include DESTINATION sabrium/_data/host/driver)
endif()
