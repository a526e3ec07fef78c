#pragma once

#include "compiler/driver/compilation.h"
#include "model/secrets.h"

namespace floe {

// The secrets of a compile, as far as it has come: the passwords that `std` has stored, the values
// with a secret name, and such literals in the files of its diagnostics. It reads the whole model.
Secrets find_secrets(const Compilation& compilation);

// Python code may have read any variable of the environment, not only one that the model names.
void add_whole_environment(Secrets& secrets);

}  // namespace floe
