"""Spreads a program over a main file, modules and submodules, and adds the imports."""

from case import PROJECT
from ordered.world import World

PATHS = {
    "one": "libs/one/model/_init.cf",
    "one::leaf": "libs/one/model/leaf.cf",
    "one::deep": "libs/one/model/deep/_init.cf",
    "one::deep::leaf": "libs/one/model/deep/leaf.cf",
    "two": "libs/two/model/_init.cf",
    "two::leaf": "libs/two/model/leaf.cf",
    "three": "libs/three/model/_init.cf",
}


def lay_out(
    world: World, base: list[str], blocks: list[list[str]], policy: list[str]
) -> dict[str, str]:
    """`base` defines the names that follow a `$`. Each block stays within one file."""

    def join(statements: list[str], prefix: str) -> str:
        return "".join(f"{text}\n" for text in world.shuffled(statements)).replace("$", prefix)

    if world.chance(0.6):
        home = "__config__"
        files = {"main.cf": join(base + [text for block in blocks for text in block], "")}
    else:
        home = "base"
        files = {"libs/base/model/_init.cf": join(base + imports(world, 0.05), "")}
        contents = {path: imports(world, 0.1) for path in PATHS.values()}
        contents["main.cf"] = imports(world, 0.2) + [f"import {m}" for m in PATHS if "::" not in m]
        for block in blocks:
            contents[world.random.choice([*contents, "main.cf"])] += block
        for path, statements in contents.items():
            extras = ["import base", *[f'std::print("{path}")'] * world.chance(0.5)]
            files[path] = join(list(dict.fromkeys(statements + extras)), "base::")
    if policy:
        rules = [rule.replace("$", f"{home}::") for rule in policy]
        files["project.yml"] = f"{PROJECT}relation_precedence_policy: {rules}\n"
    return files


def imports(world: World, probability: float) -> list[str]:
    return [f"import {name}" for name in ["std", *PATHS] if world.chance(probability)]
