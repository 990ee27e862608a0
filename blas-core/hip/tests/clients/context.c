// Choosing a device makes its context current, which is how `check` finds the driver's guard pages.
#include <dlfcn.h>

#include "common.h"

int main(void) {
    int (*get_current)(void**);
    void* context = NULL;
    OK(hipSetDevice(0));
    *(void**)&get_current = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent");
    EXPECT(get_current && get_current(&context) == 0 && context);
    return 0;
}
