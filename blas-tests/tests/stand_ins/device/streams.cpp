// Streams, captures and graphs. Work runs on the thread that waits for it.
#include <cstring>
#include <optional>
#include <thread>
#include <utility>

#include "registry.h"

namespace device {
namespace {

using Graph = std::vector<Work>;

struct Capture {
    CaptureMode mode;
    std::thread::id thread;
    Graph work{};
    bool is_spoiled = false;
};

struct Stream {
    const int device;
    // Whether it takes turns with its device's null stream.
    const bool is_blocking;
    std::mutex mutex{};
    Graph pending{};
    std::optional<Capture> capture{};
    // Held while work runs; `mutex` never is, so that a hung kernel holds up only its own stream.
    std::mutex running{};

    void run() {
        const std::lock_guard turn(running);
        std::unique_lock guard(mutex);
        const Graph batch = std::exchange(pending, {});
        guard.unlock();
        check_health();
        for (const Work& work : batch) work();
    }

    // Fails, and spoils the capture, if there is one that `forbids` the call.
    template <typename Rule>
    void check_capture(Rule forbids, Code code, const char* mistake) {
        const std::lock_guard guard(mutex);
        if (!capture || !forbids(*capture)) return;
        capture->is_spoiled = true;
        throw Failure{code, mistake};
    }

    void check_no_capture(Code code, const char* mistake) {
        check_capture([](const Capture&) { return true; }, code, mistake);
    }
};

Registry<Stream> streams("stream");
Registry<Graph> graphs("graph"), executables("executable graph");
thread_local CaptureMode thread_mode = CaptureMode::GLOBAL;

std::shared_ptr<Stream> null_stream(int device) {
    static const std::vector<Handle> handles = [] {
        std::vector<Handle> handles;
        for (int device = 0; device < count(); device++)
            handles.push_back(streams.add(device, false));
        return handles;
    }();
    return streams.get(handles[device]);
}

std::shared_ptr<Stream> find(Handle stream) {
    return stream ? streams.get(stream) : null_stream(current());
}

// The stream, once the work that its next work must follow has run.
std::shared_ptr<Stream> in_turn(Handle handle) {
    const auto stream = find(handle);
    if (stream->is_blocking) null_stream(stream->device)->run();
    if (handle) return stream;
    for (const auto& other : streams.all()) {
        if (!other->is_blocking || other->device != stream->device) continue;
        other->check_no_capture(CAPTURE_IMPLICIT,
                                "the null stream is used during a blocking capture");
        other->run();
    }
    return stream;
}

}  // namespace

Handle create_stream(bool is_blocking) { return streams.add(current(), is_blocking); }

void destroy_stream(Handle handle) {
    const auto stream = streams.get(handle);
    stream->check_no_capture(ILLEGAL_STATE, "the stream is being captured");
    streams.remove(handle);
    stream->run();
}

int device_of(Handle stream) { return find(stream)->device; }

void enqueue(Handle handle, Work work, bool is_watched) {
    const auto stream = in_turn(handle);
    std::unique_lock guard(stream->mutex);
    if (stream->capture) return stream->capture->work.push_back(std::move(work));
    stream->pending.push_back(std::move(work));
    guard.unlock();
    try {
        if (is_watched) stream->run();
    } catch (const Failure&) {
        // It is sticky, so the next call reports it.
    }
}

void copy(void* to, const void* from, size_t bytes, Handle stream) {
    if (!bytes) return;
    demand(to && from, INVALID_VALUE, "a pointer is null");
    const auto check = [=] {
        for (const void* end : {static_cast<const void*>(to), from})
            if (place_of(end) != Place::PAGEABLE) check_accessible(end, bytes);
    };
    check();
    enqueue(stream, [=] {
        // The memory may have been unmapped meanwhile.
        check();
        memmove(to, from, bytes);
    });
}

void wait(Handle handle) {
    const auto stream = in_turn(handle);
    stream->check_no_capture(CAPTURE_UNSUPPORTED, "the stream is being captured");
    check_capture_allows();
    stream->run();
}

void wait_for_device(int device) {
    for (const auto& stream : streams.all())
        if (stream->device == device) stream->run();
}

CaptureMode exchange_capture_mode(CaptureMode mode) { return std::exchange(thread_mode, mode); }

void check_capture_allows() {
    if (thread_mode == CaptureMode::RELAXED) return;
    const auto forbids = [](const Capture& capture) {
        if (capture.thread == std::this_thread::get_id())
            return capture.mode != CaptureMode::RELAXED;
        return capture.mode == CaptureMode::GLOBAL && thread_mode == CaptureMode::GLOBAL;
    };
    for (const auto& stream : streams.all())
        stream->check_capture(forbids, CAPTURE_UNSUPPORTED, "a capture forbids this call");
}

void begin_capture(Handle handle, CaptureMode mode) {
    demand(handle, CAPTURE_UNSUPPORTED, "the null stream cannot be captured");
    // HIP allows this, but a library that leaves the mode so turns off its caller's checks.
    demand(thread_mode != CaptureMode::RELAXED, ILLEGAL_STATE,
           "the thread was left in relaxed mode");
    const auto stream = find(handle);
    const std::lock_guard guard(stream->mutex);
    demand(!stream->capture, ILLEGAL_STATE, "the stream is being captured already");
    stream->capture = Capture{mode, std::this_thread::get_id()};
}

bool is_capturing(Handle handle) {
    const auto stream = find(handle);
    const std::lock_guard guard(stream->mutex);
    return stream->capture.has_value();
}

Handle end_capture(Handle handle) {
    const auto stream = find(handle);
    const std::lock_guard guard(stream->mutex);
    demand(stream->capture.has_value(), ILLEGAL_STATE, "the stream is not being captured");
    Capture capture = *std::exchange(stream->capture, std::nullopt);
    demand(capture.mode == CaptureMode::RELAXED || capture.thread == std::this_thread::get_id(),
           CAPTURE_WRONG_THREAD, "another thread began the capture");
    if (capture.is_spoiled) throw Failure{CAPTURE_INVALIDATED, ""};
    return graphs.add(std::move(capture.work));
}

Handle instantiate(Handle graph) { return executables.add(*graphs.get(graph)); }

void launch_graph(Handle executable, Handle stream) {
    enqueue(stream, [graph = executables.get(executable)] {
        for (const Work& work : *graph) work();
    });
}

void destroy_graph(Handle graph) { graphs.remove(graph); }

void destroy_executable(Handle executable) { executables.remove(executable); }

}  // namespace device
