#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "compiler/check/finding.h"
#include "compiler/source/source_map.h"
#include "model/dump/sink.h"

// Findings for programs. Paths are written relative to the current folder.
namespace floe {

// The findings of one project or module.
struct CheckResult {
  std::vector<Finding> findings;
  SourceMap sources;
  std::filesystem::path root;  // What the paths of its files are relative to.
};

void write_findings_json(std::span<const CheckResult> results, const Sink& sink);

// As the workflow commands of GitHub Actions, one a line.
void write_findings_for_github(const CheckResult& result, const Sink& sink);

}  // namespace floe
