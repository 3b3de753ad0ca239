# spvkit_translate(NAME SOURCES a.spv... [PIPELINE] [OUTPUT_DIRECTORY folder] [FLAGS --flip-y...])
#
# Adds a target that writes FILE.wgsl and FILE.wgsl.json for each source, again when that or spvkit changes.
# With PIPELINE the sources are stages that must agree. NAME_OUTPUTS lists the files.
function(spvkit_translate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg PIPELINE OUTPUT_DIRECTORY "SOURCES;FLAGS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "usage: spvkit_translate(NAME SOURCES a.spv... [PIPELINE] [OUTPUT_DIRECTORY folder] [FLAGS flag...])")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  if(arg_PIPELINE)
    list(APPEND arg_FLAGS --pipeline)
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIRECTORY}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(sources "")
  set(outputs "")
  foreach(source IN LISTS arg_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    get_filename_component(file "${source}" NAME)
    list(APPEND sources "${source}")
    list(APPEND outputs "${folder}/${file}.wgsl" "${folder}/${file}.wgsl.json")
  endforeach()

  add_custom_command(OUTPUT ${outputs}
    COMMAND spvkit::command convert --layout ${arg_FLAGS} -o "${folder}/" ${sources}
    DEPENDS spvkit::command ${sources} COMMENT "Translating ${name} to WGSL" VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${outputs})
  set(${name}_OUTPUTS ${outputs} PARENT_SCOPE)
endfunction()
