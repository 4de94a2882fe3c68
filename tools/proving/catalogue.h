#pragma once

#include "tools/proving/proving_test.h"

namespace driveloop {

/// Every test, in the order of a report.
const std::vector<ProvingTest>& proving_tests();
/// Null if there is none of that name.
const ProvingTest* find_proving_test(std::string_view name);
std::vector<std::string> proving_test_names();

/// The runs that prove these vehicles, at speeds that the slowest of them can reach. A run may not apply to
/// all of them, or to any.
std::vector<ProvingRun> standard_runs(const std::vector<ProvingVehicle>& vehicles);

// The parts of the catalogue, each from the file of its name.
std::vector<ProvingTest> driving_tests();
std::vector<ProvingTest> braking_tests();
std::vector<ProvingTest> terrain_tests();
std::vector<ProvingTest> stance_tests();
std::vector<ProvingTest> cornering_tests();
std::vector<ProvingTest> lane_change_tests();
std::vector<ProvingTest> regulation_tests();

} // namespace driveloop
