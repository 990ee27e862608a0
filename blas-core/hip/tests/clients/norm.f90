program norm
  use blas_hip
  implicit none
  type(c_ptr), target :: handle, x
  real(c_double), target :: values(2) = [3, 4], found

  if (rocblas_create_handle(c_loc(handle)) /= rocblas_status_success) error stop 1
  if (hipMalloc(c_loc(x), c_sizeof(values)) /= hipSuccess) error stop 2
  if (hipMemcpy(x, c_loc(values), c_sizeof(values), hipMemcpyHostToDevice) /= hipSuccess) error stop 3
  if (rocblas_dnrm2(handle, 2, x, 1, c_loc(found)) /= rocblas_status_success) error stop 4
  if (found /= 5) error stop 5
end program
