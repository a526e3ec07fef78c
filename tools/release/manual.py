#!/usr/bin/env python3
"""Writes floe's man page and shell completions, from what the binary's --help says.

Usage: manual.py FLOE SHARE_FOLDER
"""

import re
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

DESCRIPTION_COLUMN = 36
PYTHON_COMMANDS = {"export"}  # inmanta-core gives its help.

MAN_TAIL = """\
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, messages have no colour.
.TP
.BR VIRTUAL_ENV ", " CONDA_PREFIX
The Python environment that holds v2 modules and runs plugins,
unless floe is itself installed in one that this does not extend.
.TP
.B FLOE_COMPILER
With 1 or true, inmanta and pytest compile with floe.
.TP
.B FLOE_FLAGS
Limits and measuring flags for those compiles, and for export and crosscheck.
.TP
.B FLOE_DAEMON
With 1 or true, compile and export start the project's daemon. With 0 or false, they use none.
.SH EXIT STATUS
.TP
.B 0
Success.
.TP
.B 1
A fault in the model or project, a limit, an output that cannot be written,
a result that depends on the order, or two models that differ.
.TP
.B 2
A wrong call, or a diff that could compare nothing.
.SH EXAMPLES
.nf
floe compile \\-\\-dump model.json
floe check \\-\\-warnings error
floe diff main...HEAD
floe why 'Switch[name="leaf1"].mtu'
floe check\\-order \\-\\-seeds 20
.fi
.SH SEE ALSO
The manual, in share/doc/floe where floe is installed.
"""


@dataclass
class Flag:
    names: list[str]
    argument: str  # Such as FILE or {warn,ignore,error}. Empty for a switch.
    description: str

    @property
    def choices(self) -> str:
        is_choice = self.argument.startswith("{")
        return self.argument.strip("{}").replace(",", " ") if is_choice else ""


@dataclass
class Command:
    name: str
    summary: str
    flags: list[Flag] = field(default_factory=list)
    arguments: list[tuple[str, str]] = field(default_factory=list)  # Each with its description.
    actions: str = ""  # The words of which it takes one first, if there are any.


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def entries(help_text: str) -> list[tuple[str, str]]:
    """The two columns of each indented line. After a long name, the second starts a new line."""
    pattern = rf"^  (\S.*?)\n {{{DESCRIPTION_COLUMN}}}(.*)|^  (\S.{{{DESCRIPTION_COLUMN - 3}}})(.*)"
    found = re.findall(pattern, help_text, re.MULTILINE)
    return [((a or c).strip(), b or d) for a, b, c, d in found]


def flags_in(help_text: str) -> list[Flag]:
    flags = []
    for usage, description in entries(help_text):
        if usage.startswith("-"):
            names, _, argument = usage.partition(" ")
            flags.append(Flag(names.split(","), argument, description))
    return flags


def describe(floe: str) -> tuple[Command, list[Command]]:
    """The program itself, and its commands."""
    text = output_of(floe, "--help")
    commands = [Command(*entry) for entry in entries(text) if not entry[0].startswith("-")]
    for command in commands:
        if command.name not in PYTHON_COMMANDS:
            own = output_of(floe, command.name, "--help")
            command.flags = flags_in(own)
            command.arguments = [
                (usage.split()[0], description)
                for usage, description in entries(own)
                if not usage.startswith("-")
            ]
            command.actions = "".join(
                re.findall(r"^  ACTION \{(.*?)\}", own, re.MULTILINE)
            ).replace(",", " ")
    return Command("floe", text.splitlines()[0], flags_in(text)), commands


def man_page(version: str, program: Command, commands: list[Command]) -> str:
    def roff(text: str) -> str:
        return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")

    def listing(flags: list[Flag]) -> str:
        return "".join(
            f".TP\n\\fB{roff(', '.join(flag.names))}\\fR \\fI{roff(flag.argument)}\\fR\n"
            f"{roff(flag.description)}\n"
            for flag in flags
        )

    text = f'.TH FLOE 1 "" "{version}"\n.SH NAME\nfloe \\- {program.summary.rstrip(".")}\n'
    text += ".SH SYNOPSIS\n.B floe\n[\\fIOPTIONS\\fR] \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n"
    text += f".SH OPTIONS\n{listing(program.flags)}.SH COMMANDS\n"
    for command in commands:
        text += f".SS {roff(command.name)}\n{roff(command.summary)}.\n"
        if command.actions:
            text += f"Its first argument is one of: {command.actions}.\n"
        if command.flags:
            for name, description in command.arguments:
                text += f".TP\n\\fI{name}\\fR\n{roff(description)}\n"
            text += listing(command.flags)
        else:
            text += f"{roff(f'Run floe {command.name} --help for its flags.')}\n"
    return text + MAN_TAIL


def bash_completion(program: Command, commands: list[Command]) -> str:
    def words(flags: list[Flag]) -> str:
        return shlex.quote(" ".join(name for flag in flags for name in flag.names))

    arguments = "".join(
        f"    {'|'.join(f'{owner}/{name}' for name in flag.names)})"
        f" words={shlex.quote(flag.choices)} ;;\n"
        for owner, command in [*((c.name, c) for c in commands), ("*", program)]
        for flag in command.flags
        if flag.argument
    )
    by_command = "".join(
        f"      {c.name}) flags={words(c.flags)} actions='{c.actions}' ;;\n" for c in commands
    )
    return f"""\
_floe() {{
  local word words actions current=${{COMP_WORDS[COMP_CWORD]}}
  local flags={words(program.flags)} commands='{" ".join(c.name for c in commands)}'
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in
{by_command}      *) continue ;;
    esac
    [[ $word == "${{COMP_WORDS[COMP_CWORD-1]}}" ]] && commands=$actions || commands=
    break
  done
  [[ $current == -* ]] && words=$flags || words=$commands
  case $word/${{COMP_WORDS[COMP_CWORD-1]}} in
{arguments}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _floe floe
"""


def zsh_completion(program: Command, commands: list[Command]) -> str:
    def specs(flags: list[Flag]) -> str:
        found = []
        for flag in flags:
            action = f"({flag.choices})" if flag.choices else "_files" * (flag.argument == "FILE")
            argument = f":{flag.argument}:{action or ' '}" if flag.argument else ""
            found += [shlex.quote(f"*{name}[{flag.description}]{argument}") for name in flag.names]
        return "".join(f" \\\n    {spec}" for spec in found)

    def first_word(command: Command) -> str:
        return f"'1:action:({command.actions})' " if command.actions else ""

    names = " ".join(shlex.quote(f"{c.name}:{c.summary}") for c in commands)
    cases = "".join(
        f"  {c.name}) _arguments -s {first_word(c)}'*:path:_files'{specs(c.flags)} ;;\n"
        for c in commands
    )
    return f"""\
#compdef floe
local context state state_descr line
local -A opt_args
local -a commands=({names})
_arguments -s '1:command:{{_describe command commands}}' '*::argument:->rest'{specs(program.flags)}
[[ $state == rest ]] && case $words[1] in
{cases}esac
"""


def fish_completion(program: Command, commands: list[Command]) -> str:
    def lines(condition: str, flags: list[Flag]) -> str:
        text = ""
        for flag in flags:
            words = ["complete", "-c", "floe", "-n", condition, "-d", flag.description]
            for name in flag.names:
                words += ["-l" if name.startswith("--") else "-s", name.lstrip("-")]
            if flag.argument:
                words += ["-r"] if flag.argument == "FILE" else ["-x", "-a", flag.choices]
            text += shlex.join(words) + "\n"
        return text

    first = "not __fish_seen_subcommand_from " + " ".join(command.name for command in commands)
    text = lines(first, program.flags)
    for command in commands:
        text += shlex.join(
            ["complete", "-c", "floe", "-f", "-n", first, "-a", command.name, "-d", command.summary]
        )
        inside = f"__fish_seen_subcommand_from {command.name}"
        text += "\n" + lines(inside, command.flags)
        if command.actions:
            text += (
                shlex.join(["complete", "-c", "floe", "-n", inside, "-a", command.actions]) + "\n"
            )
    return text


def main(floe: str, share: str) -> None:
    described = describe(floe)
    files = {
        "man/man1/floe.1": man_page(output_of(floe, "--version").strip(), *described),
        "bash-completion/completions/floe": bash_completion(*described),
        "zsh/site-functions/_floe": zsh_completion(*described),
        "fish/vendor_completions.d/floe.fish": fish_completion(*described),
    }
    for name, text in files.items():
        path = Path(share, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
