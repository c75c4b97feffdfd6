# Builds the example against an installed library: cmake -S host/examples -B build/example -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.20)
project(key_exchange LANGUAGES C)

find_package(sabrium 0.2 REQUIRED)
add_executable(key_exchange key_exchange.c)
target_link_libraries(key_exchange PRIVATE sabrium::sabrium)
