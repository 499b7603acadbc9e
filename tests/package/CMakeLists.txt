# A user's project, which .ci/package builds against an installed heatsoak.
cmake_minimum_required(VERSION 3.22)
project(outside LANGUAGES C)
find_package(heatsoak 0.1 REQUIRED)
add_executable(outside outside.c)
target_link_libraries(outside PRIVATE heatsoak::heatsoak)
