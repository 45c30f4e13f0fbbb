# Compiler flags for every target of this project.

set(shared_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:${shared_warnings}>"
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-Xcompiler=-Wall,-Wextra>")
# `omp simd` is a wish, and clang warns wherever it does not grant it. An enum is how C names a
# whole number, which may then meet a real one.
add_compile_options("$<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-pass-failed;-Wno-enum-float-conversion>")
# Bits must not depend on the instructions, and clang would fuse a product with its sum.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-ffp-contract=off>)
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

if(SPREORDER_WERROR)
  add_compile_options(
    $<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-Werror>
    "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Werror>")
endif()
