"""Has a C++ compiler compare the Fortran module's structs, functions and constants with C's.

Arguments: gfortran, the C++ compiler with its flags, and the checkout.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

fortran, cxx, root = sys.argv[1:]
module = Path(root, "fortran")

PREAMBLE = """
#include <cstddef>
#include <spreorder/spreorder.h>
#include <spreorder/solve.h>
#include <type_traits>
template <class T> constexpr size_t passing() { // how a value crosses a call
    if constexpr (std::is_void_v<T>) return 0;
    else return 8 * sizeof(T) + 4 * std::is_class_v<T> + 2 * std::is_pointer_v<T> +
                std::is_floating_point_v<T>;
}
template <class R, class... A, class S, class... B> constexpr bool agree(R(A...), S(B...)) {
    return passing<R>() == passing<S>() && ((passing<A>() == passing<B>()) && ...);
}
#define _Bool bool
"""


def run(*words, **options):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def struct_checks(declared):
    for name, body in re.findall(r"typedef struct c_(\w+) \{(.*?)\}", declared, re.DOTALL):
        ours, theirs = f"fortran::c_{name}", f"spr_{name}"
        yield f"sizeof({ours}) == sizeof({theirs})"
        for field in re.findall(r"(\w+)(?:\[\d+\]|\)\(\))?;", body):
            yield f"offsetof({ours}, {field}) == offsetof({theirs}, {field})"
            types = (f"passing<decltype({each}::{field})>()" for each in (ours, theirs))
            yield " == ".join(types)


def constant_checks():
    for file in ("constants.inc", "c_interface.inc"):
        names = re.findall(r"SPR_\w+", (module / file).read_text())
        prints = "".join(f"print *, '{name} ==', {name}\n" for name in names)
        Path(folder, "show.f90").write_text(f"use spreorder_calls\n{prints}end\n")
        run(fortran, "show.f90", "-o", "show", cwd=folder)
        yield from run(f"{folder}/show").splitlines()


with tempfile.TemporaryDirectory() as folder:
    check = fortran, "-fsyntax-only", "-ffree-form", "-xf95-cpp-input"
    run(*check, module / "spreorder.F90", cwd=folder)
    declared = run(*check, "-fc-prototypes", module / "c_interface.inc", cwd=folder)
    structs = re.findall(r"typedef struct .*?\} \w+;", declared, re.DOTALL)
    functions = {n: line for line, n in re.findall(r"^(.*(spr_\w+) \(.*;)$", declared, re.M)}
    assert len(functions) == (module / "c_interface.inc").read_text().count("name='spr_")
    checks = [
        *struct_checks("\n".join(structs)),
        *(f"agree(fortran::{name}, {name})" for name in functions),
        *constant_checks(),
    ]
    program = [PREAMBLE, "namespace fortran {", *structs, *functions.values(), "}"]
    program += (f"static_assert({check});" for check in checks)
    source = "\n".join(program)
    flags = "-std=c++17", f"-I{root}/include", "-fsyntax-only", "-xc++"
    run(*cxx.split(), *flags, "-", input=source)
print(len(checks), "facts agree")
