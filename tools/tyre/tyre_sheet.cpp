#include "tools/tyre/tyre_sheet.h"

#include "tools/plot/chart.h"

#include <fmt/core.h>

namespace driveloop {
namespace {

struct Sweep {
    TyreInput input;
    double TyrePoint::* member;
    double extent; ///< each way
};

constexpr Sweep over_kappa{TyreInput::kappa, &TyrePoint::kappa, 1};
constexpr Sweep over_alpha{TyreInput::alpha, &TyrePoint::alpha, 20 * degree};

using Reading = PlotPoint (*)(const TyrePoint&, const TyreForces&);

PlotLine trace(const TyreRig& rig, std::string label, TyrePoint point, const Sweep& sweep, Reading reading) {
    constexpr int steps = 400;
    const ValidRange range = rig.range(sweep.input);
    PlotLine line{std::move(label)};
    for (int i = 0; i <= steps; ++i) {
        point.*sweep.member =
            blend(range.nearest(-sweep.extent), range.nearest(sweep.extent), static_cast<double>(i) / steps);
        line.points.push_back(reading(point, rig.at(point)));
    }
    return line;
}

std::vector<PlotLine> by_load(const TyreRig& rig, const Sweep& sweep, Reading reading) {
    std::vector<PlotLine> lines;
    for (const double load : rig.typical_loads()) {
        lines.push_back(trace(rig, fmt::format("{:.0f} N", load), rig.rolling(load), sweep, reading));
    }
    return lines;
}

/// One line at the nominal load for each of the angles, in degrees, that is valid.
std::vector<PlotLine> by_angle(const TyreRig& rig, TyreInput input, std::initializer_list<double> angles,
                               const Sweep& sweep, Reading reading) {
    const bool camber = input == TyreInput::camber;
    TyrePoint point = rig.rolling(nominal_load(rig.tyre().settings()));
    std::vector<PlotLine> lines;
    for (const double angle : angles) {
        if (rig.range(input).holds(angle * degree)) {
            (camber ? point.camber : point.alpha) = angle * degree;
            lines.push_back(
                trace(rig, fmt::format("{} = {:g}°", camber ? "γ" : "α", angle), point, sweep, reading));
        }
    }
    return lines;
}

} // namespace

std::string tyre_sheet(const TyreRig& rig) {
    const Reading fx = [](const TyrePoint& p, const TyreForces& f) { return PlotPoint{p.kappa, f.fx}; };
    const Reading fy = [](const TyrePoint& p, const TyreForces& f) {
        return PlotPoint{p.alpha / degree, f.fy};
    };
    const Reading mz = [](const TyrePoint& p, const TyreForces& f) {
        return PlotPoint{p.alpha / degree, f.mz};
    };
    const Reading both = [](const TyrePoint&, const TyreForces& f) { return PlotPoint{f.fx, f.fy}; };
    const std::string kappa = "slip ratio κ";
    const std::string alpha = "slip angle α (deg)";
    const std::string nominal = fmt::format(" at {:.0f} N", nominal_load(rig.tyre().settings()));
    return svg_sheet(rig.name(),
                     {{"Longitudinal force", kappa, "Fx (N)", by_load(rig, over_kappa, fx)},
                      {"Side force", alpha, "Fy (N)", by_load(rig, over_alpha, fy)},
                      {"Aligning torque", alpha, "Mz (N·m)", by_load(rig, over_alpha, mz)},
                      {"Side force with camber" + nominal, alpha, "Fy (N)",
                       by_angle(rig, TyreInput::camber, {-4, 0, 4}, over_alpha, fy)},
                      {"Longitudinal force in combined slip" + nominal, kappa, "Fx (N)",
                       by_angle(rig, TyreInput::alpha, {0, 2, 5, 10}, over_kappa, fx)},
                      {"Both forces from locked to spinning" + nominal, "Fx (N)", "Fy (N)",
                       by_angle(rig, TyreInput::alpha, {-10, -5, -2, 2, 5, 10}, over_kappa, both)}});
}

} // namespace driveloop
