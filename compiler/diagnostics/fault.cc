#include "compiler/diagnostics/fault.h"

namespace floe {

std::string_view core_class(Fault fault) {
  switch (fault) {
    case Fault::kProject:
    case Fault::kLimit:
      return "inmanta.ast.CompilerException";
    case Fault::kNoProject:
      return "inmanta.module.ProjectNotFoundException";
    case Fault::kManifest:
      return "inmanta.module.InvalidMetadata";
    case Fault::kModuleNotFound:
      return "inmanta.module.ModuleNotFoundException";
    case Fault::kInvalidModule:
    case Fault::kPluginsFolder:
      return "inmanta.module.InvalidModuleException";
    case Fault::kV2ModuleInV1Path:
      return "inmanta.module.ModuleV2InV1PathException";
    case Fault::kPrecedenceRule:
      return "inmanta.execute.scheduler.InvalidRelationPrecedenceRuleError";
    case Fault::kPrecedenceCycle:
      return "inmanta.execute.scheduler.CycleInRelationPrecedencePolicyError";
    case Fault::kSyntax:
      return "inmanta.parser.ParserException";
    case Fault::kDottedNamespace:
      return "inmanta.parser.InvalidNamespaceAccess";
    case Fault::kHyphen:
      return "inmanta.ast.HyphenException";
    case Fault::kTypeNotFound:
      return "inmanta.ast.TypeNotFoundException";
    case Fault::kMissingImport:
      return "inmanta.ast.MissingImportException";
    case Fault::kAmbiguousType:
      return "inmanta.ast.AmbiguousTypeException";
    case Fault::kInheritanceCycle:
      return "inmanta.ast.CycleException";
    case Fault::kDuplicate:
      return "inmanta.ast.DuplicateException";
    case Fault::kType:
      return "inmanta.ast.TypingException";
    case Fault::kIndex:
      return "inmanta.ast.IndexException";
    case Fault::kMissingKey:
      return "inmanta.ast.statements.generator.IndexAttributeMissingInConstructorException";
    case Fault::kNotInConstraint:
      return "inmanta.ast.DirectExecuteException";
    case Fault::kDataclass:
      return "inmanta.ast.DataClassMismatchException";
    case Fault::kNotFound:
      return "inmanta.ast.NotFoundException";
    case Fault::kNoSuchKey:
      return "inmanta.ast.KeyException";
    case Fault::kIndexCollision:
      return "inmanta.ast.statements.generator.IndexCollisionException";
    case Fault::kValue:
    case Fault::kCycle:
      return "inmanta.ast.RuntimeException";
    case Fault::kSetTwice:
      return "inmanta.ast.DoubleSetException";
    case Fault::kEmpty:
      return "inmanta.ast.OptionalValueException";
    case Fault::kUnset:
      return "inmanta.ast.UnsetException";
    case Fault::kReference:
      return "inmanta.ast.UnexpectedReference";
    case Fault::kFreezeOrder:
      return "inmanta.ast.ModifiedAfterFreezeException";
    case Fault::kPlugin:
      return "inmanta.ast.ExternalException";
    case Fault::kPluginType:
      return "inmanta.ast.PluginTypeException";
    case Fault::kNumberType:
      return "inmanta.ast.TypeDeprecationWarning";
    case Fault::kV1Module:
      return "inmanta.warnings.InmantaWarning";
    case Fault::kDeprecatedModule:
      return "inmanta.module.ModuleDeprecationWarning";
    case Fault::kDeprecatedPlugin:
      return "inmanta.plugins.PluginDeprecationWarning";
    case Fault::kShadowing:
      return "inmanta.ast.VariableShadowWarning";
    case Fault::kHiddenTypedef:
      return "inmanta.ast.CompilerRuntimeWarning";
    case Fault::kUnknownEscape:
      return "inmanta.parser.ParserWarning";
    case Fault::kRemark:
      break;
  }
  return "";
}

}  // namespace floe
