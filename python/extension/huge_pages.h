#pragma once

namespace floe::python {

// Has Python keep its new objects on huge pages, where the system grants them. A command makes tens
// of megabytes of objects, and would take a page fault for each 4 kB of them.
void use_huge_pages();

}  // namespace floe::python
