// The emulated GPUs behind the stand-ins for HIP and CUDA. Every function throws a `Failure`.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

namespace device {

// HIP and CUDA number these alike, which each stand-in checks against its header.
enum Code {
    SUCCESS = 0,
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    NOT_INITIALIZED = 3,
    INVALID_DEVICE = 101,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NO_BINARY = 209,
    INVALID_HANDLE = 400,
    ILLEGAL_STATE = 401,
    NOT_FOUND = 500,
    ILLEGAL_ADDRESS = 700,
    NOT_SUPPORTED = 801,
    CAPTURE_UNSUPPORTED = 900,
    CAPTURE_INVALIDATED = 901,
    CAPTURE_IMPLICIT = 906,
    CAPTURE_WRONG_THREAD = 908,
};

struct Failure {
    int code;
    // What the caller did wrong. It is empty if a correct program can meet this failure.
    std::string mistake;
};

inline void demand(bool holds, Code code, const char* mistake) {
    if (!holds) throw Failure{code, mistake};
}

template <typename T>
T& at(T* pointer) {
    demand(pointer, INVALID_VALUE, "a pointer is null");
    return *pointer;
}

// Appends a line to the file that STAND_IN_LOG names.
void log(const std::string& line);
int report(const char* call, const Failure&);
void check_health();
[[noreturn]] void lose_device(int code);

// The status of a call. A mistake is logged too, since the caller may ignore the status.
template <typename Body>
int answer(const char* call, Body body) {
    try {
        check_health();
        body();
        return SUCCESS;
    } catch (const Failure& failure) {
        return report(call, failure);
    }
}

// devices.cpp

long long setting(const char* variable, long long otherwise);
int count();
int checked(int device);
int current();
void make_current(int device);
const char* architecture(int device);

// memory.cpp

constexpr size_t GRANULE = 64 << 10;
enum class Place { PAGEABLE, PINNED, DEVICE };

void* allocate(size_t bytes, Place);
void release(void* memory);
Place place_of(const void* address);
// The allocation or mapping that holds an address on the device.
std::pair<void*, size_t> range_of(const void* address);
void check_accessible(const void* start, size_t bytes);

void check_paging();
void* reserve(size_t bytes, size_t alignment);
void unreserve(void* start, size_t bytes);
uintptr_t create_pages(size_t bytes, int device);
void release_pages(uintptr_t pages);
void map(void* start, size_t bytes, uintptr_t pages);
void allow(void* start, size_t bytes, int device);
void unmap(void* start, size_t bytes);

// streams.cpp. A handle is a number that is never used again; stream 0 is the null stream.

using Handle = uintptr_t;
using Work = std::function<void()>;
enum class CaptureMode { GLOBAL, THREAD_LOCAL, RELAXED };

Handle create_stream(bool is_blocking);
void destroy_stream(Handle stream);
int device_of(Handle stream);
// Work waits until someone waits for it, unless the host may be watching for what it writes.
void enqueue(Handle stream, Work, bool is_watched = false);
void copy(void* to, const void* from, size_t bytes, Handle stream);
void wait(Handle stream);
void wait_for_device(int device);

CaptureMode exchange_capture_mode(CaptureMode);
// For a call that a capture cannot record.
void check_capture_allows();
void begin_capture(Handle stream, CaptureMode);
bool is_capturing(Handle stream);
Handle end_capture(Handle stream);
Handle instantiate(Handle graph);
void launch_graph(Handle executable, Handle stream);
void destroy_graph(Handle graph);
void destroy_executable(Handle executable);

// kernels.cpp

struct Dimensions {
    unsigned x, y, z;
};

bool is_kernel(const std::string& expression);
std::string lowered(const std::string& expression);
std::string code_object(const std::string& target, const std::string& expression);
Handle load_module(const void* image);
Handle find_function(Handle module, const std::string& name);
void launch(Handle function, Dimensions blocks, Dimensions threads, void** arguments,
            Handle stream);

}  // namespace device
