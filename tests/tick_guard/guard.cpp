// Allocations and locks are seen by standing in for the C library's functions. System calls are seen by
// the kernel's syscall user dispatch, which turns each into a signal while a byte of ours says so.

#include "tests/tick_guard/guard.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstddef>

// NOLINTBEGIN: the names, signatures and casts below are those that the C library and the kernel dictate.
namespace {

thread_local driveloop::Offences* watched = nullptr;
thread_local volatile char dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;

void note_allocation() {
    if (watched != nullptr) {
        ++watched->allocations;
    }
}

// The sanitizers make system calls of their own.
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
/// A socket or an eventfd in non-blocking mode. For a file the mode means nothing.
bool never_waits(int descriptor) {
    struct stat status{};
    fstat(descriptor, &status);
    const bool socket_or_event = S_ISSOCK(status.st_mode) || (status.st_mode & S_IFMT) == 0;
    return socket_or_event && (fcntl(descriptor, F_GETFL) & O_NONBLOCK) != 0;
}

bool cannot_block(long number, long first, long second) {
    switch (number) {
    case SYS_clock_gettime:
        return true;
    case SYS_futex:
        return (second & FUTEX_CMD_MASK) == FUTEX_WAKE;
    case SYS_write:
    case SYS_sendto:
    case SYS_sendmsg:
    case SYS_recvfrom:
    case SYS_recvmsg:
        return never_waits(static_cast<int>(first));
    default:
        return false;
    }
}

/// Notes the call, then makes it on the thread's behalf.
void on_system_call(int /*signal*/, siginfo_t* info, void* context) {
    dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    const int old_errno = errno;
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    if (!cannot_block(info->si_syscall, registers[REG_RDI], registers[REG_RSI])) {
        ++watched->system_calls;
        watched->last_system_call = info->si_syscall;
    }
    const long result = syscall(info->si_syscall, registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                                registers[REG_R10], registers[REG_R8], registers[REG_R9]);
    registers[REG_RAX] = result == -1 ? -errno : result;
    errno = old_errno;
    dispatch = SYSCALL_DISPATCH_FILTER_BLOCK;
}

bool watch_system_calls() {
    struct sigaction action{};
    action.sa_sigaction = on_system_call;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSYS, &action, nullptr);
    // The few instructions that return from a handler are themselves a system call, so they are exempt.
    sigaction(SIGSYS, nullptr, &action);
    return prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, action.sa_restorer, 16UL, &dispatch) == 0;
}
#else
bool watch_system_calls() {
    return false;
}
#endif

template <typename... Arguments>
int lock_through(const char* name, Arguments... arguments) {
    driveloop::Offences* const offences = watched;
    if (offences != nullptr) {
        ++offences->locks;
    }
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace

extern "C" {

#ifdef __SANITIZE_ADDRESS__
// The sanitizer owns the allocator, and calls these.
void __sanitizer_malloc_hook(const volatile void*, std::size_t) {
    note_allocation();
}
void __sanitizer_free_hook(const volatile void*) {
    note_allocation();
}
#else
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);

void* malloc(std::size_t size) noexcept {
    note_allocation();
    return __libc_malloc(size);
}
void* calloc(std::size_t count, std::size_t size) noexcept {
    note_allocation();
    return __libc_calloc(count, size);
}
void* realloc(void* block, std::size_t size) noexcept {
    note_allocation();
    return __libc_realloc(block, size);
}
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    note_allocation();
    return __libc_memalign(alignment, size);
}
void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return aligned_alloc(alignment, size);
}
int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    *block = aligned_alloc(alignment, size);
    return *block == nullptr ? ENOMEM : 0;
}
void free(void* block) noexcept {
    if (block != nullptr) {
        note_allocation();
    }
    __libc_free(block);
}
#endif

int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    return lock_through(__func__, mutex);
}
int pthread_mutex_trylock(pthread_mutex_t* mutex) noexcept {
    return lock_through(__func__, mutex);
}
int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* until) noexcept {
    return lock_through(__func__, mutex, until);
}
int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* until) noexcept {
    return lock_through(__func__, mutex, clock, until);
}
int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
    return lock_through(__func__, lock);
}
int pthread_rwlock_wrlock(pthread_rwlock_t* lock) noexcept {
    return lock_through(__func__, lock);
}
int pthread_spin_lock(pthread_spinlock_t* lock) noexcept {
    return lock_through(__func__, lock);
}
int sem_wait(sem_t* semaphore) {
    return lock_through(__func__, semaphore);
}

} // extern "C"
// NOLINTEND

namespace driveloop {

std::ostream& operator<<(std::ostream& out, const Offences& offences) {
    return out << offences.allocations << " allocations, " << offences.locks << " locks, "
               << offences.system_calls << " system calls (the last was number " << offences.last_system_call
               << ")";
}

bool guard_sees_system_calls() {
    thread_local const bool sees = watch_system_calls();
    return sees;
}

void guard(Offences& offences, const std::function<void()>& work) {
    guard_sees_system_calls();
    watched = &offences;
    dispatch = SYSCALL_DISPATCH_FILTER_BLOCK;
    work();
    dispatch = SYSCALL_DISPATCH_FILTER_ALLOW;
    watched = nullptr;
}

} // namespace driveloop
