// libcuda: the driver calls that the engine makes for cuBLAS and cuSPARSE. The header gives each
// its current suffix, such as `_v2`.
#include <cuda.h>

#include <atomic>

#include "driver.h"

using Status = CUresult;

static_assert(+INVALID_VALUE == CUDA_ERROR_INVALID_VALUE &&
              +OUT_OF_MEMORY == CUDA_ERROR_OUT_OF_MEMORY &&
              +INVALID_HANDLE == CUDA_ERROR_INVALID_HANDLE &&
              +ILLEGAL_ADDRESS == CUDA_ERROR_ILLEGAL_ADDRESS &&
              +NOT_SUPPORTED == CUDA_ERROR_NOT_SUPPORTED &&
              +INVALID_CONTEXT == CUDA_ERROR_INVALID_CONTEXT &&
              +CAPTURE_UNSUPPORTED == CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);

constexpr CaptureModes<CUstreamCaptureMode> MODES{CU_STREAM_CAPTURE_MODE_GLOBAL,
                                                  CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
                                                  CU_STREAM_CAPTURE_MODE_RELAXED};
constexpr PagingValues PAGING{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_LOCATION_TYPE_DEVICE,
                              CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
// A context is its device plus this, so that the one cannot pass for the other.
constexpr Handle FIRST_CONTEXT = 1024;

static std::atomic<bool> is_initialized{false};
static thread_local CUcontext context = nullptr;

static void check_initialized() {
    demand(is_initialized, NOT_INITIALIZED, "cuInit has not been called");
}

static void* host(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

#define IN_CONTEXT(...) \
    ANSWER(demand(context, INVALID_CONTEXT, "the thread has no context"); __VA_ARGS__)

CUresult cuInit(unsigned flags) { ANSWER(check_unused(flags); is_initialized = true); }

CUresult cuDeviceGetCount(int* devices) { ANSWER(check_initialized(); at(devices) = count()); }

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
    ANSWER(check_initialized(); at(device) = checked(ordinal));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* primary, CUdevice device) {
    ANSWER(check_initialized(); give(primary, FIRST_CONTEXT + checked(device)));
}

CUresult cuCtxSetCurrent(CUcontext chosen) {
    ANSWER(make_current(id(chosen) - FIRST_CONTEXT); context = chosen);
}

CUresult cuCtxGetCurrent(CUcontext* place) { ANSWER(at(place) = context); }

CUresult cuMemAlloc(CUdeviceptr* memory, size_t bytes) {
    IN_CONTEXT(demand(bytes, INVALID_VALUE, "the size is 0");
               give(memory, allocate(bytes, Place::DEVICE)));
}

CUresult cuMemHostAlloc(void** memory, size_t bytes, unsigned flags) {
    IN_CONTEXT(check_unused(flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
               at(memory) = allocate(bytes, Place::PINNED));
}

CUresult cuMemFree(CUdeviceptr memory) { IN_CONTEXT(release(host(memory))); }

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    IN_CONTEXT(copy(host(to), host(from), bytes, id(stream)));
}

CUresult cuMemcpyBatchAsync(CUdeviceptr* to, CUdeviceptr* from, size_t* bytes, size_t copies,
                            CUmemcpyAttributes* attributes, size_t* firsts, size_t kinds,
                            CUstream stream) {
    IN_CONTEXT(demand(stream && kinds == 1 && at(firsts) == 0 &&
                          at(attributes).srcAccessOrder == CU_MEMCPY_SRC_ACCESS_ORDER_STREAM,
                      INVALID_VALUE, "the stand-in takes a stream, and copies in its order");
               check_unused(attributes->flags);
               for (size_t i = 0; i < copies; i++)
                   copy(host(to[i]), host(from[i]), bytes[i], id(stream)));
}

CUresult cuMemGetAllocationGranularity(size_t* granule, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
    ANSWER(PAGING.device_for(properties);
           check_unused(option & ~CU_MEM_ALLOC_GRANULARITY_RECOMMENDED); at(granule) = GRANULE);
}

CUresult cuMemAddressReserve(CUdeviceptr* start, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
    ANSWER(check_unused(flags | hint); give(start, reserve(bytes, alignment)));
}

CUresult cuMemAddressFree(CUdeviceptr start, size_t bytes) {
    ANSWER(unreserve(host(start), bytes));
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* pages, size_t bytes,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
    ANSWER(check_unused(flags | at(properties).requestedHandleTypes);
           give(pages, create_pages(bytes, PAGING.device_for(properties))));
}

CUresult cuMemRelease(CUmemGenericAllocationHandle pages) { ANSWER(release_pages(pages)); }

CUresult cuMemMap(CUdeviceptr start, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle pages, unsigned long long flags) {
    ANSWER(check_unused(offset | flags); map(host(start), bytes, pages));
}

CUresult cuMemSetAccess(CUdeviceptr start, size_t bytes, const CUmemAccessDesc* access,
                        size_t count) {
    ANSWER(PAGING.set_access(host(start), bytes, access, count));
}

CUresult cuMemUnmap(CUdeviceptr start, size_t bytes) { ANSWER(unmap(host(start), bytes)); }

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
    IN_CONTEXT(check_unused(flags & ~CU_STREAM_NON_BLOCKING);
               give(stream, create_stream(flags == CU_STREAM_DEFAULT)));
}

CUresult cuStreamDestroy(CUstream stream) { IN_CONTEXT(destroy_stream(id(stream))); }

CUresult cuStreamSynchronize(CUstream stream) { IN_CONTEXT(wait(id(stream))); }

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    IN_CONTEXT(begin_capture(id(stream), MODES.from(mode)));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
    IN_CONTEXT(give(graph, end_capture(id(stream))));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* executable, CUgraph graph,
                                     unsigned long long flags) {
    IN_CONTEXT(check_unused(flags); give(executable, instantiate(id(graph))));
}

// Going from one of cuBLAS's kernels to another, the real one can succeed and compute wrongly.
CUresult cuGraphExecUpdate(CUgraphExec, CUgraph, CUgraphExecUpdateResultInfo*) {
    IN_CONTEXT(demand(false, INVALID_VALUE, "a vendor's graph needs an executable of its own"));
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    IN_CONTEXT(launch_graph(id(executable), id(stream)));
}

CUresult cuGraphExecDestroy(CUgraphExec executable) {
    IN_CONTEXT(destroy_executable(id(executable)));
}

CUresult cuGraphDestroy(CUgraph graph) { IN_CONTEXT(destroy_graph(id(graph))); }
