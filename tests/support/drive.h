#pragma once

#include "config/reader/setup.h"
#include "config/reader/world_reader.h"
#include "rt_core/world/simulation.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace driveloop {

using Overrides = std::vector<std::string>;
using InputValues = std::map<std::string, double>;

/// A shipped vehicle or a file on a ground, changed as `--set` would.
inline WorldSettings world_of(const std::string& vehicle, const Overrides& overrides = {},
                              const std::string& ground = "flat") {
    const Document document = load_setup({.vehicle = vehicle, .ground = ground, .overrides = overrides});
    WorldSettings world = read_world(document.root());
    document.finish();
    return world;
}

/// Drives a simulation by its signals' names.
class Drive {
public:
    explicit Drive(const WorldSettings& world, const InputValues& inputs = {}) : simulation_(compile(world)) {
        set(inputs);
        simulation_.start();
    }

    void set(const std::string& name, double value) {
        simulation_.inputs()[simulation_.table().id(name)] = value;
    }
    void set(const InputValues& inputs) {
        for (const auto& [name, value] : inputs) {
            set(name, value);
        }
    }
    double operator[](const std::string& name) const {
        return simulation_.signals()[simulation_.table().id(name)];
    }
    [[nodiscard]] double wheel(std::size_t index, const std::string& name) const {
        return (*this)[wheel_prefix(index) + name];
    }

    /// Steps until `done`, which is asked after each step, or for `seconds`. Says whether it was done.
    bool run_until(double seconds, const std::function<bool()>& done) {
        for (const double end = time() + seconds - simulation_.step_length() / 2; time() < end;) {
            simulation_.step();
            ++steps_;
            if (done()) {
                return true;
            }
        }
        return false;
    }
    void run(double seconds, const std::function<void()>& after_each_step = nullptr) {
        run_until(seconds, [&] {
            if (after_each_step) {
                after_each_step();
            }
            return false;
        });
    }
    /// The greatest magnitude of a signal over the next `seconds`.
    double peak(const std::string& name, double seconds) {
        double peak = 0;
        run(seconds, [&] { peak = std::max(peak, std::abs((*this)[name])); });
        return peak;
    }

    [[nodiscard]] double time() const { return steps_ * simulation_.step_length(); }
    [[nodiscard]] Simulation& simulation() { return simulation_; }

private:
    Simulation simulation_;
    double steps_ = 0;
};

} // namespace driveloop
