#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace driveloop {

/// Within its scope the processor rounds to nearest and flushes denormals to zero, whatever the caller set.
///
/// Every filter of a parked vehicle decays into the denormal range, where arithmetic can be 100 times slower.
class FloatMode {
public:
#ifdef __SSE2__
    FloatMode() noexcept : saved_(_mm_getcsr()) {
        constexpr unsigned masked_and_flushing = 0x9FC0;
        constexpr unsigned sticky_flags = 0x3F;
        _mm_setcsr(masked_and_flushing | (saved_ & sticky_flags));
    }
    ~FloatMode() { _mm_setcsr(saved_); }
#else
    FloatMode() noexcept {}
    ~FloatMode() {}
#endif
    FloatMode(const FloatMode&) = delete;
    FloatMode& operator=(const FloatMode&) = delete;
    FloatMode(FloatMode&&) = delete;
    FloatMode& operator=(FloatMode&&) = delete;

private:
    [[maybe_unused]] unsigned saved_ = 0;
};

} // namespace driveloop
