#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plugins/attempt.h"
#include "compiler/plugins/plugin.h"
#include "compiler/plugins/transcript.h"
#include "compiler/project/project.h"
#include "model/schema.h"

namespace floe {

// A source of plugins, and of the state that they share during one compile. A compile calls these
// in order, on each host in turn, and after an error goes on with finish().
class PluginHost {
 public:
  virtual ~PluginHost() = default;

  // Adds providers, behind those of earlier hosts.
  virtual void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) = 0;
  // The types are known, and no plugin has been called.
  virtual void bind(Diagnostics& /*diagnostics*/) {}
  // Values of an earlier attempt are gone. The last attempt lives as long as the compile.
  virtual void begin_attempt(Attempt& /*attempt*/) {}
  // What its plugins have done that a restart would not undo, told as notes of an error. It is
  // asked only of a void attempt, so it may be slow.
  virtual std::vector<Note> lasting_effects() { return {}; }
  // The time for side effects. It is called however the compile ends, unless that needs Python.
  virtual void finish(Transcript& /*output*/, Diagnostics& /*diagnostics*/) {}

  // After the compile: the id under which the instance is exported as a resource of that type.
  virtual std::optional<std::string> resource_id(const Entity& /*type*/, Instance& /*instance*/) {
    return std::nullopt;
  }
};

}  // namespace floe
