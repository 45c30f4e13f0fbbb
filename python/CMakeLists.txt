# The extension module, which holds the static libraries and the command. pip builds it, through pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# Our warnings are for our sources, and not for nanobind's.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(spreorder_python STABLE_ABI NB_SUPPRESS_WARNINGS ${sources})
set_target_properties(spreorder_python PROPERTIES OUTPUT_NAME _core)
target_compile_options(spreorder_python PRIVATE ${warnings})
target_link_libraries(spreorder_python PRIVATE command_objects spreorder::solve_static)
# CuPy and PyTorch bring CUDA runtimes of their own, which must not meet ours.
target_link_options(spreorder_python PRIVATE LINKER:--exclude-libs,ALL)
install(TARGETS spreorder_python LIBRARY DESTINATION spreorder)
install(PROGRAMS command RENAME spreorder DESTINATION ${SKBUILD_SCRIPTS_DIR})

file(CONFIGURE OUTPUT config.txt CONTENT "spreorder ${PROJECT_VERSION}, for ${CMAKE_SYSTEM_PROCESSOR}, \
built with ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\n${CONFIGURATION}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/config.txt DESTINATION spreorder)
