#include "tools/proving/measuring.h"

#include "io/text/strings.h"
#include "rt_core/driveline/driveline.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace driveloop {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 8> sinks{
    {{"energy.air", "air"},
     {"energy.tyres", "rolling and slip"},
     {"energy.gears", "gears"},
     {"energy.converter", "converter"},
     {"energy.clutch", "clutches"},
     {"energy.engine_braking", "engine braking"},
     {"energy.retarder", "retarder"},
     {"energy.brakes", "brakes"}}};

} // namespace

DriveMark mark_of(const ProvingDrive& drive) {
    return {drive.time(), drive["body.distance"], drive.speed(), drive["energy.motion"]};
}

std::optional<DriveMark> drive_to(ProvingDrive& drive, double DriveMark::* reading, double level, double way,
                                  double seconds, const std::function<void()>& look) {
    constexpr double patience = 10;      // s
    constexpr double least_gain = 0.005; // m/s, or m, in that time
    DriveMark now = mark_of(drive);
    DriveMark before = now;
    DriveMark best = now;
    const auto reached = [&] { return way * (now.*reading - level) >= 0; };
    if (reached()) {
        return now;
    }
    drive.run_until(seconds, [&] {
        before = std::exchange(now, mark_of(drive));
        if (look) {
            look();
        }
        best = way * (now.*reading - best.*reading) > least_gain ? now : best;
        return reached() || now.time > best.time + patience;
    });
    if (!reached()) {
        return std::nullopt;
    }
    const double share = (level - before.*reading) / (now.*reading - before.*reading);
    return DriveMark{blend(before.time, now.time, share), blend(before.distance, now.distance, share),
                     blend(before.speed, now.speed, share), blend(before.motion, now.motion, share)};
}

// Near its end the speed closes in geometrically, so with gains a and then b over two windows, b² / (a − b)
// is still to come. A gearbox that hunts never settles, and then the mean of the last third counts.
double settled_speed(ProvingDrive& drive, double seconds) {
    constexpr double window = 2; // s
    std::vector<double> means;
    for (const double end = drive.time() + seconds; drive.time() < end;) {
        const DriveMark start = mark_of(drive);
        drive.run(window);
        means.push_back((drive["body.distance"] - start.distance) / (drive.time() - start.time));
        if (means.size() < 4) {
            continue;
        }
        const double last = means.back() - means[means.size() - 2];
        const double earlier = means[means.size() - 2] - means[means.size() - 3];
        if (std::max(std::abs(last), std::abs(earlier)) < 1e-4 * means.back() + 1e-5) {
            const double ratio = last / earlier;
            return means.back() + (ratio > 0 && ratio < 0.99 ? last * ratio / (1 - ratio) : 0);
        }
    }
    const auto count = static_cast<std::ptrdiff_t>(std::max<std::size_t>(means.size() / 3, 1));
    const bool steadily = std::is_sorted(means.end() - count, means.end()) ||
                          std::is_sorted(means.end() - count, means.end(), std::greater{});
    return steadily ? means.back()
                    : std::reduce(means.end() - count, means.end()) / static_cast<double>(count);
}

LossShares::LossShares(const ProvingDrive& drive) {
    for (const auto& sink : sinks) {
        start_.push_back(drive[sink.first]);
    }
}

std::string LossShares::text(const ProvingDrive& drive) const {
    std::vector<std::pair<double, std::string>> losses;
    double total = 0;
    for (std::size_t i = 0; i < sinks.size(); ++i) {
        total += losses.emplace_back(std::max(drive[sinks.at(i).first] - start_[i], 0.0), sinks.at(i).second)
                     .first;
    }
    std::ranges::sort(losses, std::greater{});
    std::vector<std::string> parts;
    for (const auto& [loss, name] : losses) {
        if (loss > 0.005 * total) {
            parts.push_back(fmt::format("{} {:.0f} %", name, 100 * loss / total));
        }
    }
    return parts.empty() ? "nothing" : joined(parts);
}

bool wheels_spin(const ProvingDrive& drive) {
    return drive["traction.active"] != 0 || drive.wheel_speed() > 1.12 * std::max(drive.speed(), 0.0) + 0.1;
}

bool is_governed(const ProvingDrive& drive, const ProvingVehicle& vehicle) {
    return drive["speed_limiter.active"] != 0 ||
           drive["engine.speed"] > vehicle.driveline().engine.curves.governed_speed;
}

SearchResult search_limit(double first, double growth, double most, double resolution,
                          const std::function<bool(double)>& passes) {
    SearchResult found{0, unlimited};
    double next = std::min(first, most);
    while (found.passed < most && found.failed - found.passed > resolution) {
        (passes(next) ? found.passed : found.failed) = next;
        next = std::isinf(found.failed) ? std::min(growth * next, most) : (found.passed + found.failed) / 2;
    }
    return found;
}

double slope_through(const std::vector<PlotPoint>& points) {
    const auto count = static_cast<double>(points.size());
    PlotPoint mean;
    for (const PlotPoint& point : points) {
        mean = {mean.x + point.x / count, mean.y + point.y / count};
    }
    double spread = 0;
    double together = 0;
    for (const PlotPoint& point : points) {
        spread += square(point.x - mean.x);
        together += (point.x - mean.x) * (point.y - mean.y);
    }
    return spread > 0 ? together / spread : std::nan("");
}

} // namespace driveloop
