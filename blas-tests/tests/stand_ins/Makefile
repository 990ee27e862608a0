# Builds the stand-ins in the current folder. `.ci/stand-ins` sets these:
#   BACKEND    libblas_hip.so, built for AMD
#   GENERATED  the folder that its build script wrote
#   REAL_HIP   the libamdhip64.so that it was linked with
#   HIP, CUDA  the folders of the vendors' headers
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
KERNELS := $(HERE)../../../blas-core/hip/kernels
vpath %.cpp $(HERE) $(HERE)device $(GENERATED)

CXXFLAGS := -std=c++17 -fPIC -MMD -MP -Wall -Wextra -Werror -I. -I$(HERE) -I$(GENERATED) \
	-isystem $(HIP) -isystem $(CUDA) -D__HIP_PLATFORM_AMD__ -DBACKEND_PATH='"$(BACKEND)"'
# Nothing is unloaded, since the backend's threads and signal handlers may still use it.
LINK = $(CXX) -shared -o $@ $(filter %.o,$^) -Wl,-soname,$@,-rpath,'$$ORIGIN',-z,defs,-z,nodelete
HIP_NAME := $(shell objdump -p $(REAL_HIP) | awk '/SONAME/ { print $$2 }')
DEVICE := devices.o memory.o streams.o kernels.o
LISTS := $(patsubst $(KERNELS)/%.hip,%.list.o,$(wildcard $(KERNELS)/*.hip))

all: $(HIP_NAME) libhiprtc.so libcuda.so.1 libcublas.so libcusparse.so libplanted.so
all: libhipblas.so first_capture misuse

$(DEVICE): CXXFLAGS += -O1

libdevice.so: $(DEVICE) $(LISTS)
	$(LINK)
$(HIP_NAME): hip.o hip.map libdevice.so
	$(LINK) libdevice.so -Wl,--version-script=hip.map,--undefined-version
libcuda.so.1: cuda.o libdevice.so
	$(LINK) libdevice.so
libplanted.so: planted.o libdevice.so $(HIP_NAME)
	$(LINK) libdevice.so $(HIP_NAME)
libhipblas.so: hipblas.o libcublas.so
	$(LINK) libcublas.so
lib%.so: %.o libdevice.so
	$(LINK) libdevice.so

first_capture misuse: %: %.o $(HIP_NAME) libhiprtc.so
	$(CXX) -o $@ $^ $(BACKEND) -Wl,-rpath,'$$ORIGIN'

%.list.o: %.hip.cpp
	sed 's/^CPU_ENTRY/LIST_KERNEL/' $< >$*.list.cc
	$(CXX) $(CXXFLAGS) -w -I$(KERNELS)/parts -include device/parameters.h -c $*.list.cc -o $@

# Each symbol gets the version that it has in the real library.
hip.map: $(REAL_HIP)
	nm -D --defined-only $< | awk -F ' |@@' '$$3 ~ /^hip/ && $$4 { names[$$4] = names[$$4] $$3 ";" } \
		END { for (version in names) print version " {" names[version] "};" }' >$@

cublas.o: cublas_routines.inc
cublas_routines.inc: $(HERE)forward.py $(GENERATED)/blas_hip.h
	$(CXX) -x c++ -E -P -I$(CUDA) $(CUDA)/cublas_v2.h >cublas.i
	python3 $< cublas.i $(GENERATED)/blas_hip.h >$@

.SECONDARY:
.DELETE_ON_ERROR:
-include *.d
