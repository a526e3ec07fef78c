#include "compiler/diff/model_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/system/command_error.h"
#include "compiler/system/files.h"
#include "model/dump/json_reader.h"

namespace floe {

Value read_json_file(const std::filesystem::path& path, ValueArena& values) try {
  const absl::StatusOr<std::string> bytes = read_bytes(path);
  if (!bytes.ok()) {
    throw CommandError(
        fmt::format("cannot read `{}`: {}", path.string(), std::string(bytes.status().message())));
  }
  std::string_view text = *bytes;
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw CommandError(fmt::format("`{}` is UTF-16", path.string()), "save it as UTF-8");
  }
  text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  const ParsedJson parsed = read_json(text, values);
  if (!parsed.status.ok()) {
    throw CommandError(fmt::format("{}:{}: {}", path.string(),
                                   std::ranges::count(text.substr(0, parsed.offset), '\n') + 1,
                                   std::string(parsed.status.message())));
  }
  return parsed.value;
} catch (const LimitExceeded& limit) {
  throw CommandError(fmt::format("{}: {}", path.string(), limit.what()),
                     fmt::format("if that is meant, raise the limit with `{}`", limit.flag()));
}

ModelFile read_model_file(const std::filesystem::path& path, const Limits& limits,
                          ExportDetail detail) {
  auto model = std::make_unique<StoredModel>(limits);
  const Value document = read_json_file(path, model->values());
  const bool is_export = document.is(Value::Tag::kList);
  const absl::Status status =
      is_export ? read_export(document, detail, *model) : read_dump(document, *model);
  if (!status.ok()) {
    throw CommandError(fmt::format("`{}` is neither a dump nor an export: {}", path.string(),
                                   std::string(status.message())));
  }
  return {is_export ? Subject::kResources : Subject::kInstances, std::move(model)};
}

}  // namespace floe
