// What a HIP kernel expects of its compiler, and the primitives of kernels/parts/device.h, for
// the host compiler. The scheduler in block.rs runs one thread of one block at a time.
#pragma once
#define BLAS_CPU

#include <utility>

#define __global__ static
#define __device__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((always_inline))

// <math.h> would triple the time that a kernel takes to compile.
#define fabs __builtin_fabs
#define fabsf __builtin_fabsf
#define sqrt __builtin_sqrt
#define sqrtf __builtin_sqrtf
#define memcpy __builtin_memcpy

namespace cpu {

using Size = decltype(sizeof 0);

struct Dim3 {
    unsigned x, y, z;
};

enum Misuse : unsigned { HOST_POINTER, MISALIGNED_READ, MISALIGNED_WRITE };

struct Message {
    unsigned long long words[4];
};

struct Variable {
    const void* declaration;
    void* address;
};

struct Pause {
    const unsigned* counter;
    unsigned least;
    bool has_new_turn;
};

// `Context` in context.rs.
struct Context {
    Dim3 thread, block, block_dim, grid_dim;
    int warp_size;
    Size device_start, device_bytes;
    void (*barrier)(const Context*, unsigned line);
    const Message* (*shuffle)(const Context*, const Message*, unsigned lane, unsigned width);
    void* (*declare)(const Context*, const void* declaration, Size bytes);
    void (*pause)(const Context*, Pause);
    void (*refuse)(const Context*, Misuse, const void* address);
    Size variable_count;
    Variable variables[32];
};

static __thread const Context* context;

// `Slot` in src/kernel.rs: each argument travels in one.
struct alignas(16) Slot {
    char bytes[64];
};

// `CpuEntry` in src/kernel.rs.
struct Entry {
    void (*run)(const Context*, const Slot*);
    Size layout;
};

template <typename T>
constexpr bool IS_POINTER = false;
template <typename T>
constexpr bool IS_POINTER<T*> = true;

template <auto KERNEL>
struct Launcher;

template <typename... Parameters, void (*KERNEL)(Parameters...)>
struct Launcher<KERNEL> {
    static_assert(!(IS_POINTER<Parameters> || ...), "pass memory as a type from operands.h");

    template <Size... I>
    static void call(const Slot* slots, std::index_sequence<I...>) {
        KERNEL(*reinterpret_cast<const Parameters*>(slots + I)...);
    }

    static void run(const Context* running, const Slot* slots) {
        context = running;
        call(slots, std::index_sequence_for<Parameters...>{});
    }

    static constexpr Entry entry() {
        Size layout = 0;
        ((layout = layout * 67 + sizeof(Parameters)), ...);
        return {run, layout};
    }
};

inline void demand(const Context* context, bool holds, Misuse misuse, const void* address) {
    if (__builtin_expect(holds, true)) return;
    context->refuse(context, misuse, address);
    __builtin_unreachable();
}

static inline void* shared(const void* declaration, Size bytes) {
    for (Size i = 0; i < context->variable_count; i++)
        if (context->variables[i].declaration == declaration) return context->variables[i].address;
    return context->declare(context, declaration, bytes);
}

// Lets other blocks run, which set the context to their own.
static inline void pause(Pause reason) {
    const Context* own = context;
    own->pause(own, reason);
    context = own;
}

// What each lane of this thread's group of 32 holds. It can be read until the next shuffle.
template <typename T>
struct Lanes {
    const Message* messages;

    explicit Lanes(const T& own) {
        Message message{};
        static_assert(sizeof own <= sizeof message);
        memcpy(&message, &own, sizeof own);
        messages = context->shuffle(context, &message, 0, 32);
    }

    T operator[](unsigned lane) const {
        T value;
        memcpy(&value, messages + lane, sizeof value);
        return value;
    }
};

}  // namespace cpu

#define CPU_ENTRY(symbol, ...) \
    extern "C" constexpr cpu::Entry symbol = cpu::Launcher<__VA_ARGS__>::entry();

#define threadIdx (cpu::context->thread)
#define blockIdx (cpu::context->block)
#define blockDim (cpu::context->block_dim)
#define gridDim (cpu::context->grid_dim)
#define warpSize (cpu::context->warp_size)
#define __syncthreads() cpu::context->barrier(cpu::context, __LINE__)

#define SHARED(name, ...) \
    using name##_type = __VA_ARGS__; \
    static char name##_site; \
    name##_type& name = *static_cast<name##_type*>(cpu::shared(&name##_site, sizeof(name##_type)))

// The blocks of a launch run in turn on one host thread.
static inline unsigned take_ticket(unsigned* counter, unsigned last) {
    const unsigned old = *counter;
    *counter = old >= last ? 0 : old + 1;
    return old;
}

static inline unsigned take_turn(unsigned* counter, unsigned last) {
    const unsigned turn = take_ticket(counter, last);
    cpu::pause({counter, 0, true});
    return turn;
}

static inline void publish(unsigned* counter, unsigned value) {
    *counter = value;
    cpu::pause({counter, 0, false});
}

static inline unsigned wait_until(const unsigned* counter, unsigned least) {
    if (*counter < least) cpu::pause({counter, least, false});
    return *counter;
}

template <typename T>
static inline T opaque(T value) {
    return value;
}

template <typename T>
static inline T* on_device(T* pointer) {
    const cpu::Size offset = reinterpret_cast<cpu::Size>(pointer) - cpu::context->device_start;
    cpu::demand(cpu::context, offset < cpu::context->device_bytes, cpu::HOST_POINTER, pointer);
    return pointer;
}

template <typename Wide>
static inline Wide load_aligned(const void* from) {
    const bool aligned = reinterpret_cast<cpu::Size>(from) % alignof(Wide) == 0;
    cpu::demand(cpu::context, aligned, cpu::MISALIGNED_READ, from);
    return *static_cast<const Wide*>(from);
}

template <typename Wide>
static inline Wide load_once(const void* from) {
    return load_aligned<Wide>(from);
}

template <typename Wide>
static inline void store_aligned(void* to, const Wide& value) {
    const bool aligned = reinterpret_cast<cpu::Size>(to) % alignof(Wide) == 0;
    cpu::demand(cpu::context, aligned, cpu::MISALIGNED_WRITE, to);
    *static_cast<Wide*>(to) = value;
}

template <typename T>
static inline T shuffle(T value, unsigned lane, unsigned width) {
    cpu::Message message{};
    static_assert(sizeof value <= sizeof message);
    memcpy(&message, &value, sizeof value);
    memcpy(&value, cpu::context->shuffle(cpu::context, &message, lane, width), sizeof value);
    return value;
}

static inline float mul_add(float a, float b, float c) { return a * b + c; }
static inline double mul_add(double a, double b, double c) { return a * b + c; }
