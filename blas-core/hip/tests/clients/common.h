/* Shared by the C programs that tests/clients.rs builds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blas_hip.h"

#define EXPECT(condition) \
    do { \
        if (!(condition)) { \
            const char* message = blas_hip_error_message(); \
            fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, message ? message : ""); \
            exit(1); \
        } \
    } while (0)

#define OK(call) EXPECT((call) == 0)

static inline void* upload(const void* values, size_t bytes) {
    void* memory;
    OK(hipMalloc(&memory, bytes));
    OK(hipMemcpy(memory, values, bytes, hipMemcpyHostToDevice));
    return memory;
}
