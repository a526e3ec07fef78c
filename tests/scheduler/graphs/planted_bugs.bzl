"""Proves that the checks on random graphs can fail."""

load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//tools:cc.bzl", "floe_binary")

def planted_bug_test(name, file, edit, command = "check 0 1000 8"):
    """Builds random_graphs with one bug in the scheduler, and expects it to report a fault.

    Args:
      name: of the test.
      file: a source file of //scheduler.
      edit: the sed script that plants the bug. The build fails if it changes nothing.
      command: the arguments of random_graphs.
    """
    native.genrule(
        name = name + "_source",
        testonly = True,
        srcs = ["//scheduler:" + file],
        outs = [name + ".cc"],
        cmd = "sed '{}' $< >$@ && ! cmp -s $< $@".format(edit),
    )

    # The linker takes the copy, and then has no use for the library's own object.
    floe_binary(
        name = name + "_graphs",
        testonly = True,
        srcs = [name + ".cc"],
        deps = [
            ":random_graphs_main",
            "//scheduler:internals",
        ],
    )
    sh_test(
        name = name,
        size = "small",
        srcs = ["expect_fault.sh"],
        args = ["$(rootpath :{}_graphs)".format(name), command],
        data = [name + "_graphs"],
        tags = ["no-sanitizer"],
    )
