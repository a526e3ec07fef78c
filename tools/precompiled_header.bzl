"""Parses the libraries' headers once for all source files, which halves the time of a build."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

# The rules_cc that comes with Bazel 7 has no file to load these names from.
# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
def _precompiled_header_impl(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    libraries = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context

    # For `-include NAME.h`, g++ and clang both load NAME.h.gch.
    header = ctx.actions.declare_file(ctx.label.name + ".h")
    precompiled = ctx.actions.declare_file(header.basename + ".gch")
    ctx.actions.write(header, "".join(["#include <{}>\n".format(name) for name in ctx.attr.headers]))

    # A compiler refuses a header that was precompiled with other flags than the source file's.
    flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts + ["-xc++-header"]
    source = header.path
    if toolchain.compiler == "clang":
        source = "-"  # It records a file by its absolute path, which Bazel refuses as a dependency.
        flags += ["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]
    command = {
        "action_name": ACTION_NAMES.cpp_compile,
        "feature_configuration": features,
        "variables": cc_common.create_compile_variables(
            feature_configuration = features,
            cc_toolchain = toolchain,
            source_file = source,
            output_file = precompiled.path,
            user_compile_flags = flags,
            system_include_directories = libraries.system_includes,
            preprocessor_defines = libraries.defines,
            use_pic = True,
        ),
    }
    compiler = cc_common.get_tool_for_action(feature_configuration = features, action_name = ACTION_NAMES.cpp_compile)
    ctx.actions.run_shell(
        command = '"$@" <' + header.path,
        arguments = [compiler] + cc_common.get_memory_inefficient_command_line(**command),
        env = cc_common.get_environment_variables(**command) | ctx.configuration.default_shell_env | {"PWD": "/proc/self/cwd"},
        inputs = depset([header], transitive = [libraries.headers, toolchain.all_files]),
        outputs = [precompiled],
        mnemonic = "CppPrecompile",
    )
    return [
        DefaultInfo(files = depset([header])),
        CcInfo(compilation_context = cc_common.create_compilation_context(headers = depset([header, precompiled]))),
    ]

# buildifier: disable=native-cc-info
precompiled_header = rule(
    implementation = _precompiled_header_impl,
    attrs = {
        "copts": attr.string_list(doc = "The flags of the targets that use it."),
        "deps": attr.label_list(providers = [CcInfo], doc = "The libraries of the headers."),
        "headers": attr.string_list(doc = "Names as they stand between < and >."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
