/* Starts the runtime, which explains itself on standard error if it cannot. */
#include "common.h"

int main(void) {
    rocblas_handle handle;
    OK(rocblas_create_handle(&handle));
}
