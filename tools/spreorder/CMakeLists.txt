file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spreorder_command ${sources})
set_target_properties(spreorder_command PROPERTIES OUTPUT_NAME spreorder)
target_link_libraries(spreorder_command PRIVATE spreorder::spreorder m)
