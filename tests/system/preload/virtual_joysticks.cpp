// Preloaded into the real program by the system tests, since SDL's virtual joysticks exist only inside the
// process that makes them. Before SDL looks at its devices, it obeys any new lines of the file that
// VIRTUAL_JOYSTICKS names:
//
//     plug NAME VENDOR PRODUCT AXES BUTTONS | unplug NAME | axis NAME INDEX COUNTS | button NAME INDEX 0|1

#include "tests/drivers/virtual_device.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <utility>

namespace {

class Script {
public:
    /// One change of a button at a time, so that SDL sees every press.
    void catch_up() {
        file_.clear();
        for (char letter = 0; file_.get(letter);) {
            line_ += letter;
            if (letter == '\n' && obey(std::istringstream(std::exchange(line_, ""))) == "button") {
                return;
            }
        }
    }

private:
    std::string obey(std::istringstream words) {
        std::string verb;
        std::string name;
        words >> verb >> name;
        const auto number = [&]<typename T>(T value) {
            words >> value;
            return value;
        };
        if (verb == "plug") {
            const auto vendor = number(std::uint16_t{});
            const auto product = number(std::uint16_t{});
            const auto axes = number(std::uint16_t{});
            devices_.try_emplace(name, name, vendor, product, axes, number(std::uint16_t{}));
        } else if (verb == "unplug") {
            devices_.erase(name);
        } else if (const int index = number(0); verb == "axis") {
            devices_.at(name).axis(index, number(0));
        } else {
            devices_.at(name).button(index, number(0) != 0);
        }
        return verb;
    }

    std::ifstream file_{std::getenv("VIRTUAL_JOYSTICKS")};
    std::string line_;
    std::map<std::string, driveloop::VirtualDevice> devices_;
};

} // namespace

void SDL_LockJoysticks() {
    static const auto lock = reinterpret_cast<void (*)()>(dlsym(RTLD_NEXT, "SDL_LockJoysticks"));
    static auto* const script = new Script; // never destroyed, since SDL has ended by then
    static bool busy = false;
    lock();
    if (!std::exchange(busy, true)) {
        script->catch_up();
        busy = false;
    }
}
