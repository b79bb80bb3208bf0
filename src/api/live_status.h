#pragma once

// The parts of a Status that are known once the data is open. Nothing here reads.

#include "frame/setting.h"
#include "weft/live.h"

namespace weft {

/// `reports`, with each file of the plan's layers brought up to date or added.
[[nodiscard]] std::vector<DataReport> data_reports(Library& library, const Scene& scene,
                                                   const Plan& plan,
                                                   std::vector<DataReport> reports);

/// Sets the layers, where they lie, and which of `status.data` they have.
void report_layers(const Scene& scene, const Plan& plan, const Setting& setting, Status& status);

}  // namespace weft
