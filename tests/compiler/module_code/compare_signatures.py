"""Compares the signatures that `check` reads with those that inmanta-core registers.

    python compare_signatures.py PRINT_SIGNATURES [PROJECT...]

It covers each installed module, the native `std`, and the modules in the projects' `libs`. A type
that floe leaves as any, or an item type that it adds to a result of `std`, is no disagreement.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import inmanta_plugins
from inmanta import compiler, module
from inmanta.ast import type as types


def spell(declared, outer=()):
    """As `spell` in signature.h, with full names. A type inside itself is any."""
    if id(declared) in outer:
        return "any"
    outer = (*outer, id(declared))
    if isinstance(declared, types.LiteralDict):
        return "dict"
    if isinstance(declared, types.NullableType):
        return spell_choice([declared.element_type, types.Null()], outer)
    if isinstance(declared, types.OrReferenceType):
        return spell_choice(
            [declared.element_type, types.ReferenceType(declared.element_type)], outer
        )
    if isinstance(declared, types.Union):
        return spell_choice(declared.types, outer)
    part = spell(declared.element_type, outer) if hasattr(declared, "element_type") else "any"
    if isinstance(declared, types.List):
        return (
            "list"
            if part == "any"
            else f"({part})[]"
            if re.search(r"\||\?$", part)
            else f"{part}[]"
        )
    for container, name in ((types.Dict, "dict"), (types.ReferenceType, "reference")):
        if isinstance(declared, container):
            return name if part == "any" else f"{name}[{part}]"
    return "any" if isinstance(declared, types.Any) else declared.type_string()


def spell_choice(choices, outer):
    parts = [spell(choice, outer) for choice in choices]
    return "any" if "any" in parts else " | ".join(parts)


def normal(text):
    """Without namespaces, defaults and the order of choices."""
    text = re.sub(r"\w+::", "", text).replace("?", " | null")
    return sorted(set(re.findall(r"\w+|\[\]", text)))


def registered(plugin):
    def parameter(each, prefix=""):
        return prefix + each.arg_name, spell(each.resolved_type), each.has_default_value()

    parameters = [parameter(each) for each in plugin.args]
    if plugin.var_args or plugin.kwargs:
        parameters += [parameter(plugin.var_args, "*") if plugin.var_args else ("*", "", False)]
    parameters += map(parameter, plugin.kwargs.values())
    parameters += [parameter(plugin.var_kwargs, "**")] if plugin.var_kwargs else []
    return [*parameters, ("->", spell(plugin.return_type.resolved_type), plugin._context != -1)]


def read(text):
    parameters, result = re.fullmatch(r"\((.*)\) -> (.*)", text).groups()
    found = re.findall(r"(?:^|, )(\*\*?\w*|\w+(?=: ))(?:: ([^=,]+?)( = |(?=,|$)))?", parameters)
    last = "->", result.removesuffix(" with context"), result.endswith(" with context")
    return [*((name, kind, bool(default)) for name, kind, default in found), last]


def load(packages, libs):
    """The plugins of a project that imports every file of these modules."""
    lines = []
    for name, package in packages.items():
        model = next(p for p in (package / "model", package.parent / "model") if p.is_dir())
        for file in model.rglob("*.cf"):
            parts = [p for p in file.relative_to(model).with_suffix("").parts if p != "_init"]
            lines.append("import " + "::".join([name, *parts]))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("project.yml").write_text(f"name: all\nmodulepath: {libs}\ndownloadpath: libs\n")
        Path("main.cf").write_text("\n".join(lines))
        project = module.Project(folder, autostd=True, attach_cf_cache=False)
        module.Project.set(project)
        project.load()
        loaded = compiler.Compiler()
        statements, blocks = loaded.compile()
        compiler.scheduler.Scheduler().define_types(loaded, statements, blocks)
        return loaded.get_plugins()


def main(printer, *projects):
    installed = (p.parent for root in inmanta_plugins.__path__ for p in Path(root).glob("*/model"))
    libs = [str(Path(project, "libs").resolve()) for project in projects]
    packages = {package.name: package for package in installed}
    packages |= {p.parent.name: p for folder in libs for p in Path(folder).glob("*/plugins")}
    command = [Path(printer).resolve(), sys.prefix]
    plugins = load(packages, libs)

    same = vaguer = wrong = 0
    # First the table of `std`, and then all Python, that of `std` too.
    for modules in ({}, packages):
        words = [word for pair in modules.items() for word in pair]
        lines = subprocess.check_output([*command, *words], text=True).splitlines()
        ours = dict(re.fullmatch(r"([\w:]+)(.*)", line).groups() for line in lines)
        for name in sorted({*ours, *(n for n in plugins if modules or n.startswith("std::"))}):
            mine = read(ours[name]) if name in ours else []
            theirs = registered(plugins[name]) if name in plugins else []
            agrees = [(n, d) for n, _, d in mine] == [(n, d) for n, _, d in theirs]
            pairs = [(a[1], b[1]) for a, b in zip(mine, theirs, strict=False)]
            others = [(a, b) for a, b in pairs if normal(a) != normal(b)]
            if agrees and not others:
                same += 1
            elif agrees and all(a == "any" or (not modules and is_near(a, b)) for a, b in others):
                vaguer += 1
            else:
                wrong += 1
                print(f"{name}\n  floe:         {mine}\n  inmanta-core: {theirs}")
    print(f"{same} the same, {vaguer} with another precision")
    print(f"{same + vaguer} passed, {wrong} failed")
    return wrong != 0 or same == 0


def is_near(native, declared):
    """The table knows more of a result, or leaves out references, or a detail of a type."""
    lists = all(text == "list" or text.endswith("[]") for text in (native, declared))
    return (
        lists
        or declared.startswith((f"{native} | reference", f"{native}["))
        or ((native, declared) in (("std::Entity", "std::Resource"), ("null", "any")))
    )


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
