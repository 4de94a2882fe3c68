// The system headers that most files include, which the lint parses once.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <numbers>
#include <numeric>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <variant>
#include <vector>

// Instantiates the dearest templates here, so that no file has to.
inline std::string common_instantiations() {
    nlohmann::json sorted = nlohmann::json::parse("{}");
    nlohmann::ordered_json ordered = {{"number", 1.0}, {"text", std::string()}};
    sorted["list"].push_back(1.0);
    ordered["list"].push_back(1.0);
    return fmt::format("{} {} {} {}", sorted.dump(), ordered.dump(), 1.0, 1);
}
