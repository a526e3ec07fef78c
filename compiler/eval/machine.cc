#include "compiler/eval/machine.h"

namespace floe::eval {

Machine::Machine(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
                 Campaign& campaign)
    : program(program),
      stats(stats),
      campaign(campaign),
      values(program.constants.limits()),
      scheduler(scheduler),
      controls(scheduler),
      damage(program, values, controls),
      frames(values.arena(), program.global_count),
      steps(scheduler, frames, values.arena()),
      literals(program.schema, values, campaign.copies_literals),
      operators(program, values),
      constraints(*this),
      streams(*this),
      store(program.schema, campaign.is_read, values, scheduler, constraints, streams),
      promises(*this),
      foresight(*this, /*is_on=*/controls.is_restart()),
      construction(*this, /*is_eager=*/controls.is_restart()),
      stranded(*this),
      lookups(*this),
      calls(*this),
      secrets(program) {}

void Machine::checkpoint() {
  constexpr uint32_t kTicksPerCheckpoint = 4096;
  ticks_to_checkpoint = kTicksPerCheckpoint;
  values.arena().require_room(memory_bytes() - values.arena().bytes());
  if (campaign.on_progress) {
    campaign.on_progress({campaign.statements, store.instances().size(), stats.freezes,
                          stats.restarts + stats.search_attempts, campaign.restart_cause,
                          campaign.output.size() != 0});
  }
}

size_t Machine::memory_bytes() const {
  return values.arena().bytes() + controls.memory_bytes() + store.memory_bytes() +
         promises.memory_bytes() + foresight.memory_bytes() + lookups.memory_bytes() +
         operators.memory_bytes() + campaign.output.size();
}

}  // namespace floe::eval
