file(GLOB sources CONFIGURE_DEPENDS *.c)
choose_sources(HAVE_PNG "/png\\.c$" "/no_png\\.c$")
choose_sources(HAVE_JANSSON "/json\\.c$" "/no_json\\.c$")
add_executable(spreorder_command ${sources})
set_target_properties(spreorder_command PROPERTIES OUTPUT_NAME spreorder)
target_include_directories(spreorder_command SYSTEM PRIVATE ${DEPENDENCY_INCLUDE_DIRS})
target_link_libraries(spreorder_command PRIVATE spreorder::solve ${COMMAND_LIBRARIES} pthread m)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET spreorder_command POST_BUILD
    COMMAND spreorder_command --man-page > ${PROJECT_BINARY_DIR}/spreorder.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/spreorder.1)
endif()
