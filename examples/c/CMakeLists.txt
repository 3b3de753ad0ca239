cmake_minimum_required(VERSION 3.20)
project(translate LANGUAGES C)

find_package(spvkit REQUIRED)

add_executable(translate translate.c)
target_link_libraries(translate spvkit::shared) # or spvkit::static

spvkit_translate(post PIPELINE SOURCES ../renderer/shaders/post.vert.spv ../renderer/shaders/post.frag.spv FLAGS --flip-y)
