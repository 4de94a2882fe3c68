// TOML's syntax, --set, expressions and signal patterns; and the texts that the program stores and reads
// back.

#include "config/reader/recorded_setup.h"
#include "config/reader/toml/node.h"
#include "io/expression/compiler.h"
#include "io/files/signal_selection.h"
#include "io/files/source_files.h"
#include "io/text/strings.h"
#include "tests/fuzz/targets/parsers.h"
#include "tests/fuzz/targets/truck.h"
#include "tools/campaign/results_json.h"

#include <map>

namespace driveloop::fuzz {
namespace {

void read_toml(const Part& part) {
    const std::string written = write_toml(parse_toml(part.text()));
    try {
        require(write_toml(parse_toml(decode_text(part.name, written))) == written,
                "TOML reads back the same");
    } catch (const BadInput&) {
        require(false, "TOML that was written can be read");
    }
}

void read_expression(const Part& part) {
    const ExpressionScope scope{&truck_signals(), {{"t", ValueType::of("s")}, {"done", condition_type}}};
    static const std::vector<double> values(truck_signals().size(), 0.5);
    const auto evaluate = [](const Expression& formula) { static_cast<void>(formula({values, values})); };
    if (part.name == "each") {
        for (const TypedExpression& each : compile_each(part.bytes, scope, {part.name})) {
            evaluate(each.expression);
        }
    } else if (part.name == "speed") {
        evaluate(compile_expression(part.bytes, ValueType::of("m/s"), scope, {part.name}));
    } else {
        evaluate(compile_expression(part.bytes, scope, {part.name}).expression);
    }
}

} // namespace

void read_typed(const Parts& parts) {
    static const std::map<std::string, void (*)(const Part&)> parsers{
        {"toml", read_toml},
        {"set",
         [](const Part& part) {
             static_cast<void>(load_recorded_setup("a.b = 1", "run", split(part.bytes, '\n')).to_toml());
         }},
        {"expression", read_expression},
        {"each", read_expression},
        {"speed", read_expression},
        {"signals", [](const Part& part) { select_signals(truck_signals(), part.bytes); }},
        {"manifest",
         [](const Part& part) {
             SourceFiles files = SourceFiles::from_manifest(part.name, part.bytes);
             files.read(files.path());
         }},
        {"journal", [](const Part& part) { to_text(read_journal(write_files({part}))); }}};
    if (const auto parser = parsers.find(parts.front().name); parser != parsers.end()) {
        parser->second(parts.front());
    }
}

std::vector<Parts> typed_seeds() {
    SourceFiles files(write_files({{"a.obj", "v 0 0 0"}}));
    files.read(files.path());
    RunOutcome run{.label = {1, "stops", {{"surface", "ice"}}}};
    CampaignResults results{.name = "brakes", .plotted = {"body.speed"}};
    results.runs = {run};
    run.verdict = RunVerdict::failed;
    run.reasons = {"too far"};
    run.checks.resize(1);
    run.measures = {{"distance", 2, "m", 2, "m"}};
    return {
        {{"toml",
          "a = 1\n'b c' = [1.5, [true], { d = \"\\u00e9\\n\" }]\n[e.f]\ng = '''h'''\n[[i]]\nj = nan"}},
        {{"set", "start.speed=80 km/h\nc.d=[[1, 2], [\"3,\", true]]\na.remove=b"}},
        {{"expression", "abs(body.vy) > 2 km/h and not (t >= 1.5 s or done)"}},
        {{"expression", "max(wheel.*.load) / (2 kg * 9.81 m/s^2) + sqrt(body.vx^2) * sin(30 deg) / 1 m/s"}},
        {{"each", "wheel.*.slip < -0.2"}},
        {{"speed", "-min(body.speed, 10 mph) * 2"}},
        {{"signals", "body.speed, wheel.*.load"}},
        {{"manifest", files.manifest()}},
        {{"journal", std::string(trimmed(journal_heading(results))) + '\n' + journal_line(run)}}};
}

} // namespace driveloop::fuzz
