# Builds the C library or, under pip, the Python binding of its driver. Simulators are built later, on first use.
cmake_minimum_required(VERSION 3.20)
project(sabrium LANGUAGES C)

add_library(sabrium STATIC
    host/backends/spi.c
    host/driver/approvals.c
    host/driver/buffers.c
    host/driver/completions.c
    host/driver/device.c
    host/driver/digest.c
    host/driver/enclosure.c
    host/driver/handover.c
    host/driver/image.c
    host/driver/key_slots.c
    host/driver/keys.c
    host/driver/mapped.c
    host/driver/message.c
    host/driver/queue.c
    host/driver/residents.c
    host/driver/run.c
    host/driver/slots.c
    host/driver/text.c
    host/driver/transfers.c
    host/driver/window.c)
add_library(sabrium::sabrium ALIAS sabrium)
set_target_properties(sabrium PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
target_include_directories(sabrium PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/driver/include>")
# With a section for each, --gc-sections can drop single calls and their images.
target_compile_options(sabrium PRIVATE -Wall -Wextra -ffunction-sections -fdata-sections)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "(^| )-O")
    target_compile_options(sabrium PRIVATE -O2) # CMake's default, -O0, takes half as much stack again
endif()

# The other back ends need an operating system. For bare metal, CMAKE_SYSTEM_NAME is Generic.
set(headers sabrium.h sabrium_isa.h sabrium_queue_map.h sabrium_registers.h sabrium_spi.h sabrium_spi_format.h
    sabrium_vault.h sabrium_vault_map.h)
if(UNIX)
    list(APPEND headers sabrium_simulator.h sabrium_spidev.h sabrium_uio.h)
    if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
        set(backends open_simulator.c causes.c spidev.c uio_device.c uio_open.c)
    else()
        set(backends open_simulator.c without_linux.c)
    endif()
    list(TRANSFORM backends PREPEND host/backends/)
    target_sources(sabrium PRIVATE ${backends})
    target_link_libraries(sabrium PUBLIC ${CMAKE_DL_LIBS})
    list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE SYSTEM_LIBRARIES)
else()
    target_compile_options(sabrium PRIVATE -ffreestanding -fno-stack-protector)
    set_target_properties(sabrium PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()
list(TRANSFORM headers PREPEND host/driver/include/)

if(NOT SKBUILD)
    include(host/library/library.cmake)
    return()
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
add_custom_command(
    OUTPUT _native.c
    COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/host/driver/emit_binding.py" _native.c
    DEPENDS host/driver/emit_binding.py ${headers}
    VERBATIM)
Python_add_library(_native MODULE WITH_SOABI "${PROJECT_BINARY_DIR}/_native.c")
target_link_libraries(_native PRIVATE sabrium)
install(TARGETS _native DESTINATION sabrium)

# A wheel carries what programs, simulators and the provider are built from. An editable install reads the checkout's.
if(NOT SKBUILD_STATE STREQUAL "editable")
    install(DIRECTORY bsv programs DESTINATION sabrium/_data
        FILES_MATCHING REGEX "\\.(bsv|v|f|flags|sasm)$" PATTERN "__pycache__" EXCLUDE)
    install(FILES builds.toml DESTINATION sabrium/_data)
    install(DIRECTORY host/backends DESTINATION sabrium/_data/host)
    install(DIRECTORY host/driver host/library DESTINATION sabrium/_data/host
        FILES_MATCHING REGEX "\\.[ch]$" PATTERN "generated" EXCLUDE PATTERN "__pycache__" EXCLUDE)
    install(DIRECTORY host/provider/module DESTINATION sabrium/_data/host/provider)
endif()
