file(GLOB sources CONFIGURE_DEPENDS *.c)
choose_sources(HAVE_PNG "/png\\.c$" "/no_png\\.c$")
choose_sources(HAVE_JANSSON "/json\\.c$" "/no_json\\.c$")
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(command_objects OBJECT ${sources}) # the Python package takes them too
set_target_properties(command_objects PROPERTIES C_VISIBILITY_PRESET hidden)
target_include_directories(command_objects PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(command_objects SYSTEM PRIVATE ${DEPENDENCY_INCLUDE_DIRS})
target_link_libraries(command_objects INTERFACE ${COMMAND_LIBRARIES} pthread resolv m)
add_executable(spreorder_command main.c)
set_target_properties(spreorder_command PROPERTIES OUTPUT_NAME spreorder)
target_link_libraries(spreorder_command PRIVATE command_objects spreorder::solve)

# The parts of compare's page become C arrays. Its policy runs no script but the one with this hash.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html page.css page.js)
file(READ page.html HTML HEX)
file(READ page.css STYLE HEX)
file(READ page.js SCRIPT HEX)
file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/page.js SCRIPT_HASH)
foreach(part HTML STYLE SCRIPT SCRIPT_HASH)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes ${${part}})
  string(APPEND page_parts "static const char ${part}[] = \"${bytes}\";\n")
endforeach()
file(CONFIGURE OUTPUT page_parts.h CONTENT "@page_parts@" @ONLY)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(TARGET spreorder_command POST_BUILD
    COMMAND spreorder_command --man-page > ${PROJECT_BINARY_DIR}/spreorder.1
    BYPRODUCTS ${PROJECT_BINARY_DIR}/spreorder.1)
endif()
