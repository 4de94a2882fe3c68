#include "tools/compare/comparison_report.h"

#include <nlohmann/json.hpp>

namespace driveloop {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(bool given, const Json& value) {
    return given ? value : Json();
}

Json errors_json(const std::vector<SignalError>& errors) {
    Json list = Json::array();
    for (const SignalError& error : errors) {
        list.push_back({{"signal", error.signal.name},
                        {"column", error.column},
                        {"unit", error.signal.unit},
                        {"rows", error.times.size()},
                        {"rms_error", error.rms},
                        {"peak_error", error.peak},
                        {"peak_error_time", error.peak_time},
                        {"trace_peak", error.logged_peak},
                        {"rms_over_peak", or_null(error.logged_peak > 0, error.rms / error.logged_peak)},
                        {"rms_tolerance", or_null(error.rms_limit > 0, error.rms_limit)},
                        {"peak_tolerance", or_null(error.peak_limit > 0, error.peak_limit)},
                        {"passed", or_null(error.judged(), error.passed())}});
    }
    return list;
}

Json fit_json(const FitReport& report) {
    Json parameters = Json::array();
    for (const auto& [setting, value, at_bound] : report.fit.parameters) {
        parameters.push_back({{"name", setting.name},
                              {"keys", setting.keys},
                              {"unit", setting.unit},
                              {"start", setting.start},
                              {"value", value},
                              {"lowest", setting.lowest},
                              {"highest", setting.highest},
                              {"at_bound", at_bound != 0}});
    }
    return {{"from", report.fitted.stretch.from},
            {"to", report.fitted.stretch.to},
            {"iterations", report.fit.iterations},
            {"converged", report.fit.converged},
            {"parameters", parameters},
            {"unsettled", report.fit.unsettled},
            {"signals", errors_json(report.fitted.errors)},
            {"judged_before", errors_json(report.before)}};
}

} // namespace

std::string comparison_json(const ComparisonReport& report) {
    const Json json{{"kind", "compare"},
                    {"version", 1},
                    {"setup", report.setup},
                    {"trace", report.trace},
                    {"passed", report.passed()},
                    {"failed_at", or_null(report.failed_at.has_value(), report.failed_at.value_or(0))},
                    {"from", report.judged.stretch.from},
                    {"to", report.judged.stretch.to},
                    {"signals", errors_json(report.judged.errors)},
                    {"fit", report.fit ? fit_json(*report.fit) : Json()},
                    {"notices", report.notices}};
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace driveloop
