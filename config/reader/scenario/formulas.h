#pragma once

#include "config/reader/section.h"
#include "io/expression/compiler.h"

namespace driveloop {

/// Reads the keys whose values are expressions, and keeps the names that they may use. Like any reading of a
/// section it never throws: a problem goes to the document, and gives a stand-in.
class Formulas {
public:
    /// Without `signals`, keys are read but nothing is compiled.
    Formulas(const SignalTable* signals, std::size_t wheels);

    [[nodiscard]] Expression condition(const Section& section, const std::string& key) const;
    /// `range` is checked if the value is a constant.
    [[nodiscard]] Expression quantity(const Section& section, const std::string& key, std::string_view unit,
                                      Range range = any_value) const;
    [[nodiscard]] Expression quantity_or(const Section& section, const std::string& key, double fallback,
                                         std::string_view unit, Range range = any_value) const;
    /// Of any type; nothing after a problem.
    [[nodiscard]] std::optional<TypedExpression> any(const Section& section, const std::string& key) const;
    /// Of `text`, which is a part of the key's.
    [[nodiscard]] std::optional<TypedExpression> any_within(const Section& section, const std::string& key,
                                                            const std::string& text) const;
    [[nodiscard]] std::vector<TypedExpression> each(const Section& section, const std::string& key) const;

    /// Makes the section's key `name` a variable, and gives its index. Without a type, as after a problem,
    /// expressions that use it are passed over.
    std::size_t declare(const Section& section, const std::string& name,
                        const std::optional<ValueType>& type);
    /// Adds a variable that the program names and keeps, and gives its index.
    std::size_t provide(const std::string& name, const ValueType& type);

    [[nodiscard]] const SignalTable* signals() const noexcept { return scope_.signals; }
    [[nodiscard]] std::size_t wheels() const noexcept { return wheels_; }
    [[nodiscard]] std::size_t variable_count() const noexcept { return scope_.variables.size(); }

private:
    template <typename Compile>
    auto compiled(const Section& section, const std::string& key, Compile compile) const;

    ExpressionScope scope_;
    std::size_t wheels_;
    std::vector<std::string> broken_;
};

} // namespace driveloop
