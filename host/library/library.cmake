# Adds the schemes' calls to the target `sabrium`, and installs it with its pkg-config and CMake files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(SABRIUM_BUILD "" CACHE STRING "Assemble the schemes of this build, not the default. Needs the Python package.")
set(generated "${CMAKE_CURRENT_LIST_DIR}/generated")
if(SABRIUM_BUILD)
    set(generated "${PROJECT_BINARY_DIR}/schemes/${SABRIUM_BUILD}")
    find_package(Python REQUIRED COMPONENTS Interpreter)
    execute_process(COMMAND "${Python_EXECUTABLE}" -m host.library.generate "${SABRIUM_BUILD}" "${generated}"
        WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "SABRIUM_BUILD needs a build's name, and in Python_EXECUTABLE a Python that has Sabrium")
    endif()
endif()
file(GLOB schemes "${generated}/*.c")
target_sources(sabrium PRIVATE host/library/call.c host/library/perform.c host/library/sealed.c ${schemes})
target_include_directories(sabrium PRIVATE host/library
    PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/include>" "$<BUILD_INTERFACE:${generated}>")
list(APPEND headers host/library/include/sabrium_library.h "${generated}/sabrium_schemes.h")

file(STRINGS host/sabrium/__init__.py version_line REGEX "^__version__")
string(REGEX MATCH "[0-9][^\"]*" SABRIUM_VERSION "${version_line}")
# The pkg-config file has only relative paths, so the prefix can be chosen when installing, or moved afterwards.
file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH INCLUDE_FROM_PREFIX "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH LIB_FROM_PREFIX "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
configure_file(host/driver/sabrium.pc.in sabrium.pc @ONLY)
# Later releases only add.
write_basic_package_version_file("${PROJECT_BINARY_DIR}/sabriumConfigVersion.cmake"
    VERSION ${SABRIUM_VERSION} COMPATIBILITY AnyNewerVersion)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/sabrium")
install(TARGETS sabrium EXPORT sabrium INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES ${headers} TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/sabrium.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(EXPORT sabrium NAMESPACE sabrium:: FILE sabriumConfig.cmake DESTINATION "${package}")
install(FILES "${PROJECT_BINARY_DIR}/sabriumConfigVersion.cmake" DESTINATION "${package}")
