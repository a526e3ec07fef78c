"""Collects what a program outside Bazel needs in order to link a library."""

# In Bazel 7 the provider is built in.
_CcInfo = CcInfo  # buildifier: disable=native-cc-info

def _link_inputs_impl(ctx):
    inputs = ctx.attr.library[_CcInfo].linking_context.linker_inputs.to_list()
    archives = [
        library.static_library or library.pic_static_library
        for linker_input in inputs
        for library in linker_input.libraries
    ]
    flags = [flag for linker_input in inputs for flag in linker_input.user_link_flags]
    listing = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(listing, "\n".join([archive.path for archive in archives] + flags) + "\n")
    return DefaultInfo(files = depset(archives + [listing]))

link_inputs = rule(
    implementation = _link_inputs_impl,
    attrs = {"library": attr.label(providers = [_CcInfo])},
    doc = "Builds the static archives behind `library`, and lists them with its linker flags.",
)
