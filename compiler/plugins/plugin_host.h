#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plugins/plugin.h"
#include "compiler/project/project.h"
#include "model/schema.h"

namespace floe {

// A source of plugins, and of the state that they share during one compile. A compile calls these
// in order, on each host in turn, and stops after an error.
class PluginHost {
 public:
  virtual ~PluginHost() = default;

  // Adds plugins. It may replace or wrap those of an earlier host.
  virtual void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) = 0;
  // Tells the types, before any plugin is called.
  virtual void bind(const Schema& /*schema*/, Diagnostics& /*diagnostics*/) {}
  // Called before each attempt. Values of an earlier attempt are gone.
  virtual void begin_attempt() {}
  // Called after the last attempt, even if it failed: the time for side effects.
  virtual void finish(Diagnostics& /*diagnostics*/) {}
};

}  // namespace floe
