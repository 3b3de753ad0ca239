# Builds the C library and the command with Go, and installs them with their CMake and pkg-config files.
cmake_minimum_required(VERSION 3.20)
project(spvkit VERSION 0.1.0 LANGUAGES C)

set(SPVKIT_RELEASE "v${PROJECT_VERSION}" CACHE STRING "What spvkit --version prints")
find_program(GO go REQUIRED)

set(command spvkit${CMAKE_EXECUTABLE_SUFFIX})
set(shared ${CMAKE_SHARED_LIBRARY_PREFIX}spvkit${CMAKE_SHARED_LIBRARY_SUFFIX})
set(static libspvkit.a)
if(APPLE)
  set(own_name "-extldflags=-Wl,-install_name,@rpath/${shared}")
  set(system_libraries "-framework CoreFoundation")
elseif(NOT WIN32)
  set(own_name "-extldflags=-Wl,-soname,${shared}")
  set(system_libraries -pthread)
endif()

# Go knows what is out of date.
set(go_build ${CMAKE_COMMAND} -E env CGO_ENABLED=1 CC=${CMAKE_C_COMPILER} ${GO} build -trimpath)
add_custom_target(spvkit-go ALL
  COMMAND ${go_build} -buildmode=c-shared "-ldflags=-s -w ${own_name}" -o ${PROJECT_BINARY_DIR}/${shared} .
  COMMAND ${go_build} -buildmode=c-archive "-ldflags=-s -w" -o ${PROJECT_BINARY_DIR}/${static} .
  COMMAND ${go_build} "-ldflags=-s -w -X github.com/spvkit/spvkit/internal/cli.release=${SPVKIT_RELEASE}" -o ${PROJECT_BINARY_DIR}/${command} ../spvkit
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)

include(CMakePackageConfigHelpers)
configure_file(spvkitConfig.cmake.in spvkitConfig.cmake @ONLY)
configure_file(spvkit.pc.in spvkit.pc @ONLY)
write_basic_package_version_file(spvkitConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# The installed files find each other by these places, so the whole tree can be moved.
install(PROGRAMS ${PROJECT_BINARY_DIR}/${command} DESTINATION bin)
install(FILES spvkit.h DESTINATION include)
install(PROGRAMS ${PROJECT_BINARY_DIR}/${shared} DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/${static} DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/spvkit.pc DESTINATION lib/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/spvkitConfig.cmake ${PROJECT_BINARY_DIR}/spvkitConfigVersion.cmake spvkitShaders.cmake DESTINATION lib/cmake/spvkit)
