#pragma once

#include <absl/status/status.h>

#include "model/dump/stored_model.h"
#include "model/value.h"

// Each fills an empty model from a document that lies in its values.
namespace floe {

// What write_dump() of any release has written.
absl::Status read_dump(Value document, StoredModel& model);

// How much of an export counts.
enum class ExportDetail : uint8_t {
  kExact,
  kWhatIsDeployed,  // Not its version, nor the order of the lists that the exporter keeps as sets.
};

// What `export -j` has written. Each resource is an instance of its type, with the key `id`.
absl::Status read_export(Value document, ExportDetail detail, StoredModel& model);

}  // namespace floe
