"""Writes a C program that compiles and links only while a release's interface still holds."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]
HEADERS = ["spreorder/spreorder.h", "spreorder/cusparse.h", "spreorder/mmio/mmio.h"]
OURS = re.compile(r"(spr|mm)_|Matrix", re.IGNORECASE)
ALLOCATED_BY_US = {"spr_trial"}  # handed out by pointer alone, and documented to grow
UNPINNED_MACROS = re.compile(r"SPR_VERSION_|SPR_API$")
PREAMBLE = """\
/* Written by tests/release/record.py; do not edit. Its `released_` structs are the release's. */
#include <spreorder/mmio/mmio.h>
#include <spreorder/spreorder.h>
#if HAVE_CUDA
#include <spreorder/cusparse.h>
#endif

#define HOLDS(condition) _Static_assert(condition, #condition)
#define SAME(type, ...) HOLDS(__builtin_types_compatible_p(type, __VA_ARGS__))
#define MEMBER(type, name) __typeof__(((type *)0)->name)
#define FIELD(tag, name) \\
    HOLDS(offsetof(tag, name) == offsetof(struct released_##tag, name)); \\
    SAME(MEMBER(tag, name), MEMBER(struct released_##tag, name))
#define FIXED(tag) HOLDS(sizeof(tag) == sizeof(struct released_##tag))
#define MAY_GROW(tag) HOLDS(sizeof(tag) >= sizeof(struct released_##tag))
#define FUNCTION(name, ...) \\
    SAME(__typeof__(name), __VA_ARGS__); \\
    void (*const released_##name)(void) = (void (*)(void))name
"""


def _clang(include: Path, toolkit: Path, *flags: str) -> str:
    return subprocess.run(
        ["clang", "-std=c11", f"-I{include}", f"-I{toolkit}/include", *flags, "-xc", "-"],
        input="".join(f"#include <{header}>\n" for header in HEADERS),
        check=True,
        stdout=subprocess.PIPE,
        text=True,
    ).stdout


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child.get("kind") == kind]


def _enum(node: Node) -> Iterator[str]:
    value = -1
    for constant in _children(node, "EnumConstantDecl"):
        stated = re.search(r'"value": "(-?\d+)"', json.dumps(constant))
        value = int(stated.group(1)) if stated else value + 1
        yield f"HOLDS({constant['name']} == {value});"


def _struct(node: Node) -> Iterator[str]:
    tag, fields = node["name"], _children(node, "FieldDecl")
    yield f"struct released_{tag} {{"
    yield from (f"__typeof__({field['type']['qualType']}) {field['name']};" for field in fields)
    yield "};"
    may_grow = fields[0]["name"] == "size" or tag in ALLOCATED_BY_US
    yield f"{'MAY_GROW' if may_grow else 'FIXED'}({tag});"
    yield from (f"FIELD({tag}, {field['name']});" for field in fields)


def _declaration(node: Node) -> Iterator[str]:
    kind, name = node["kind"], node["name"]
    if kind == "EnumDecl":
        yield from _enum(node)
    elif kind == "RecordDecl" and node.get("completeDefinition"):
        yield from _struct(node)
    elif kind == "TypedefDecl":
        yield f"SAME({name}, {node['type']['qualType']});"
    elif kind == "FunctionDecl":
        line = f"FUNCTION({name}, {node['type']['qualType']});"
        yield f"#if HAVE_CUDA\n{line}\n#endif" if "cusparse" in name else line


def _macros(definitions: str) -> Iterator[str]:
    for name, body in sorted(re.findall(r"^#define (\w+)(.*)$", definitions, re.MULTILINE)):
        if not OURS.match(name) or UNPINNED_MACROS.match(name):
            continue
        if body.strip().isdigit():
            yield f"HOLDS({name} =={body});"
        elif body.strip():
            yield f"#ifndef {name}\n#error {name} is gone\n#endif"


def program(include: Path, toolkit: Path) -> str:
    """For the headers under `include`. `toolkit` is CUDA's folder."""
    tree = json.loads(_clang(include, toolkit, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    ours = [node for node in tree["inner"] if OURS.match(node.get("name", ""))]
    lines = [line for node in ours for line in _declaration(node)]
    macros = _macros(_clang(include, toolkit, "-E", "-dM"))
    return "\n".join([PREAMBLE, *lines, "", *macros, "", "int main(void) { return 0; }\n"])
