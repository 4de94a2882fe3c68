#pragma once

#include "config/reader/toml/node.h"
#include "io/text/units.h"

#include <filesystem>
#include <functional>
#include <map>
#include <set>

namespace driveloop {

/// How a value of a tuned vehicle was come by, from the weakest claim to the strongest.
enum class ValueSource : std::uint8_t { assumed, given, fitted };

std::string to_string(ValueSource source);

struct ValueMark {
    ValueSource source = ValueSource::assumed;
    std::string note; ///< such as "to stall"
    Origin origin;    ///< that an error in the value is blamed on; the value's own if it has no file
};

/// A vehicle file being made, which remembers where each value came from.
///
/// A pattern is the end of a dotted key, in which `*` stands for any one name: "axle.*.damping" also finds a
/// trailer's. One that begins with a dot must be the whole key. It may end in `[N]`, for item N of a list or
/// of each of its rows. Keys that were laid over the draft are fixed, and every later change passes them by.
class VehicleDraft {
public:
    /// Every value starts as assumed, with this note.
    VehicleDraft(Node tree, std::string note) : tree_(std::move(tree)), note_(std::move(note)) {}

    [[nodiscard]] const Node& tree() const noexcept { return tree_; }
    /// The dotted keys that match, fixed ones included.
    [[nodiscard]] std::vector<std::string> keys(const std::string& pattern) const;
    [[nodiscard]] bool has(const std::string& pattern) const { return !keys(pattern).empty(); }
    [[nodiscard]] bool is_fixed(const std::string& key) const { return fixed_.contains(key); }
    /// Every number that matches, in SI. Throws BadInput.
    [[nodiscard]] std::vector<double> values(const std::string& pattern, Quantity quantity) const;
    /// The word that a whole key holds; empty if it is absent.
    [[nodiscard]] std::string text(const std::string& key) const;

    /// Merges in a table of given keys, and fixes them. Its `remove` takes keys out first. Throws BadInput.
    void lay_over(Node given);
    void unfix_all() { fixed_.clear(); }

    /// Sets one whole key to a value written as for --set.
    void set(const std::string& key, const std::string& value, const ValueMark& mark);
    void remove(const std::string& key);
    /// Multiplies the numbers that match, each in the unit that it is written in.
    void scale(const std::string& pattern, double factor, const ValueMark& mark);
    /// Changes the numbers that match by a function of their SI values, and writes them in `unit`.
    void rewrite(const std::string& pattern, Quantity quantity, const std::string& unit,
                 const std::function<double(double)>& change_value, const ValueMark& mark);

    /// The commented file, to be stored in `folder`. `files` are those that its keys name.
    [[nodiscard]] std::string to_toml(const std::vector<std::string>& heading,
                                      const std::filesystem::path& folder,
                                      const std::vector<std::string>& files) const;

private:
    void change(const std::string& pattern, const ValueMark& mark, const std::function<bool(Node&)>& edit);
    void add_mark(const std::string& key, const ValueMark& mark);
    [[nodiscard]] std::string comment_on(const std::string& key) const;
    void write_table(const Node& table, const std::string& name, const std::string& header,
                     std::string& text) const;

    Node tree_;
    std::string note_;
    std::map<std::string, std::vector<ValueMark>> marks_;
    std::set<std::string> fixed_;
};

/// With five significant digits, or as a whole number if it has more.
std::string draft_number(double value);
/// Rows of shaft speed and torque, from SI, as a value for VehicleDraft::set().
std::string torque_table(const std::vector<double>& speeds, const std::vector<double>& torques);

} // namespace driveloop
