#pragma once

#include <cstdint>
#include <string_view>

namespace floe {

// What kind of fault a diagnostic tells. Tools sort by it; people read the message.
enum class Fault : uint8_t {
  // Files and modules.
  kProject,
  kNoProject,
  kManifest,  // project.yml.
  kModuleNotFound,
  kInvalidModule,
  kV2ModuleInV1Path,
  kPluginsFolder,
  kPrecedenceRule,
  kPrecedenceCycle,

  // Syntax.
  kSyntax,
  kDottedNamespace,
  kHyphen,

  // Names and types.
  kTypeNotFound,  // Or a plugin, or an implementation.
  kMissingImport,
  kAmbiguousType,
  kInheritanceCycle,
  kDuplicate,  // Two definitions or instances that clash.
  kType,
  kIndex,  // What an index cannot hold.
  kMissingKey,
  kNotInConstraint,
  kDataclass,

  // Evaluation.
  kNotFound,   // A variable, an attribute or an index entry.
  kNoSuchKey,  // Of a dict.
  kIndexCollision,
  kValue,  // Any other fault of a model.
  kSetTwice,
  kEmpty,      // A read of an optional relation that has no member.
  kUnset,      // An attribute that nothing set, or a relation below its lower bound.
  kReference,  // One where a value is needed.
  kCycle,
  kFreezeOrder,
  kPlugin,
  kPluginType,  // An argument or result of the wrong type.
  kLimit,

  // Warnings.
  kNumberType,
  kV1Module,
  kDeprecatedModule,
  kDeprecatedPlugin,
  kShadowing,
  kHiddenTypedef,
  kUnknownEscape,
  kRemark,  // What inmanta-core only logs, or Python has let pass.
};

// The full name of the class that inmanta-core raises or warns with. Empty for a remark.
std::string_view core_class(Fault fault);

// Whether inmanta-core raises that class as the cause of a ModuleLoadingException.
constexpr bool is_module_fault(Fault fault) {
  return fault >= Fault::kModuleNotFound && fault <= Fault::kV2ModuleInV1Path;
}

}  // namespace floe
