"""Holds the output of `spvkit reflect --json` against other tools. Each function returns the first difference, or None."""
import os
import re
from typing import Optional

from corpus import output, tool


def against_assembly(ours: dict, assembly: str) -> Optional[str]:
    """Compares entry points and bindings with the decorations in the output of `spirv-dis --raw-id`."""
    names = sorted(re.findall(r'^\s*OpEntryPoint \w+ %\d+ "(.*)"', assembly, re.M))
    if (got := sorted(entry["name"] for entry in ours["entryPoints"])) != names:
        return f"entry points {got}, want {names}"
    sets, bindings = (dict(re.findall(rf"^\s*OpDecorate (%\d+) {kind} (\d+)", assembly, re.M))
                      for kind in ("DescriptorSet", "Binding"))
    variables = set(re.findall(r"^\s*(%\d+) = Op(?:Variable|UntypedVariableKHR) ", assembly, re.M))
    wanted = {(int(sets[v]), int(bindings[v])) for v in variables & sets.keys() & bindings.keys()}
    got = {(group["set"], binding["binding"]) for group in ours["sets"] for binding in group["bindings"]}
    # Decoration groups may bind further variables.
    return None if got == wanted or got > wanted and "OpGroupDecorate" in assembly else f"bindings differ at {sorted(got ^ wanted)}"


def innermost(shape: dict) -> dict:
    return innermost(shape["element"]) if "element" in shape else shape


def offset_in(shape: dict, path: list[str]) -> Optional[int]:
    """The offset of what member names and array indexes lead to."""
    if not path:
        return 0
    if path[0].isdigit():
        here, part = int(path[0]) * shape.get("stride", 0), shape.get("element")
    else:
        member = next((m for m in innermost(shape).get("members", []) if m["name"] == path[0]), {})
        here, part = member.get("offset"), member.get("type")
    rest = offset_in(part, path[1:]) if part and here is not None else None
    return None if rest is None else here + rest


def glslang_tables(command: list[object]) -> dict[str, list[tuple[str, int, int, int]]]:
    """Name, offset, index of the block and binding, for each row of each table of `glslang -q`."""
    report = output(tool(*command, "-q", "--reflect-all-block-variables", "--reflect-separate-buffers",
                         "--reflect-strict-array-suffix", "-o", os.devnull)).decode()
    row = re.compile(r"^(\S+): offset (-?\d+), .*? index (-?\d+), binding (-?\d+),", re.M)
    _, *parts = re.split(r"^(.+) reflection:$", report, flags=re.M)
    return {title: [(name, *map(int, numbers)) for name, *numbers in row.findall(rows)]
            for title, rows in zip(parts[::2], parts[1::2])}


def against_glslang(ours: dict, command: list[object]) -> Optional[str]:
    """Compares the binding of each resource, and the offset of each member, that glslang lists."""
    resources = [binding for group in ours["sets"] for binding in group["bindings"]] + ours["pushConstants"]
    blocks = {innermost(resource["type"])["name"]: resource for resource in resources}
    handles = {resource["name"]: resource for resource in resources}
    tables = glslang_tables(command)
    for members, owners in (("Uniform", "Uniform block"), ("Buffer variable", "Buffer block")):
        for name, offset, index, binding in tables[members]:
            path = re.findall(r"\w+", name)
            if index < 0:
                resource = handles.get(path[0])
            else:
                block = tables[owners][index][0].split("[")[0]
                resource, binding = blocks.get(block), tables[owners][index][3]
                path = path[1:] if path[0] == block else path
            if not resource:
                return f"{name} is missing"
            if resource.get("binding", -1) != binding:
                return f"{name} is at binding {resource.get('binding')}, want {binding}"
            if index >= 0 and (got := offset_in(innermost(resource["type"]), path)) != offset:
                return f"{name} is at offset {got}, want {offset}"
    return None
