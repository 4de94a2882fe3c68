#include "tools/fmu/model_description.h"

#include "io/text/strings.h"
#include "io/text/unit_grammar.h"
#include "tools/plot/chart.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace driveloop {
namespace {

/// As Modelica spells it, which is what importers parse: "N.m", "m/s2".
std::string unit_name(const std::string& unit) {
    return markup_text(replaced(replaced(replaced(replaced(unit, "·", "."), " ", "."), "²", "2"), "³", "3"));
}

std::string unit_definition(const std::string& unit) {
    constexpr std::array bases{"m", "kg", "s", "K", "rad"}; // as in Dimension
    const std::vector<UnitReading> readings = unit_readings(unit);
    std::string base;
    for (std::size_t i = 0; i < bases.size() && !readings.empty(); ++i) {
        const int power = readings.front().dimension.at(i);
        base += power == 0 ? "" : fmt::format(" {}=\"{}\"", bases.at(i), power);
    }
    return fmt::format("    <Unit name=\"{}\">{}</Unit>\n", unit_name(unit),
                       base.empty() ? "" : "<BaseUnit" + base + "/>");
}

std::string unit_definitions(const FmuDescription& unit, const SignalTable& table) {
    std::set<std::string> units;
    for (const SignalId id : unit.signals) {
        units.insert(table[id].whole ? "1" : table[id].unit);
    }
    for (const FmuParameter& parameter : fmu_parameters) {
        units.insert(parameter.unit);
    }
    std::string xml;
    for (const std::string& each : units) {
        xml += unit_definition(each);
    }
    return "  <UnitDefinitions>\n" + xml + "  </UnitDefinitions>\n";
}

std::string variable(const std::string& name, std::size_t reference, const std::string& meaning,
                     const std::string& role, const std::string& type) {
    return fmt::format("    <ScalarVariable name=\"{}\" valueReference=\"{}\" {}\n"
                       "                    description=\"{}\">\n      <{}/>\n    </ScalarVariable>\n",
                       markup_text(name), reference, role, markup_text(meaning), type);
}

std::string signal_variable(const SignalInfo& signal, SignalId id) {
    std::string type = signal.whole ? "Integer" : "Real unit=\"" + unit_name(signal.unit) + '"';
    if (signal.input) {
        type += " start=\"0\"";
        type += std::isfinite(signal.low) ? fmt::format(" min=\"{}\"", signal.low) : "";
        type += std::isfinite(signal.high) ? fmt::format(" max=\"{}\"", signal.high) : "";
    }
    return variable(signal.name, id, signal.meaning,
                    fmt::format(R"(causality="{}" variability="{}")", signal.input ? "input" : "output",
                                signal.whole ? "discrete" : "continuous"),
                    type);
}

/// An output changes only in a step, so none depends directly on an input. At the start, any may.
std::string model_structure(const FmuDescription& unit, const SignalTable& table) {
    std::string outputs;
    std::string initial;
    for (std::size_t i = 0; i < unit.signals.size(); ++i) {
        if (!table[unit.signals[i]].input) {
            outputs += fmt::format("      <Unknown index=\"{}\" dependencies=\"\"/>\n", i + 1);
            initial += fmt::format("      <Unknown index=\"{}\"/>\n", i + 1);
        }
    }
    return outputs.empty()
               ? "  <ModelStructure/>\n"
               : "  <ModelStructure>\n    <Outputs>\n" + outputs + "    </Outputs>\n    <InitialUnknowns>\n" +
                     initial + "    </InitialUnknowns>\n  </ModelStructure>\n";
}

} // namespace

std::string model_description(const FmuDescription& unit, const SignalTable& table) {
    std::string xml = fmt::format(
        R"(<?xml version="1.0" encoding="UTF-8"?>
<fmiModelDescription fmiVersion="2.0" modelName="{0}" guid="{1}" description="{2}"
                     generationTool="Driveloop {3}" variableNamingConvention="flat">
  <CoSimulation modelIdentifier="{0}" canHandleVariableCommunicationStepSize="true"
                canGetAndSetFMUstate="true" canNotUseMemoryManagementFunctions="true"/>
{4}  <LogCategories>
    <Category name="logStatusError"/>
  </LogCategories>
  <DefaultExperiment startTime="0" stopTime="10" stepSize="{5}"/>
  <ModelVariables>
)",
        unit.identifier, unit.guid, markup_text(unit.title), DRIVELOOP_VERSION, unit_definitions(unit, table),
        unit.step);
    for (const SignalId id : unit.signals) {
        xml += signal_variable(table[id], id);
    }
    for (std::size_t i = 0; i < fmu_parameters.size(); ++i) {
        const FmuParameter& parameter = fmu_parameters.at(i);
        xml += variable(parameter.key, table.size() + i, parameter.meaning,
                        R"(causality="parameter" variability="fixed")",
                        fmt::format(R"(Real unit="{}" start="{}")", parameter.unit, unit.parameters.at(i)));
    }
    return xml + "  </ModelVariables>\n" + model_structure(unit, table) + "</fmiModelDescription>\n";
}

} // namespace driveloop
