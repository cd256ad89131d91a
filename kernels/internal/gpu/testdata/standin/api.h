// The part of the CUDA driver API that Orrery uses. With REAL_CUDA_H it comes
// from NVIDIA's header, and the compiler then checks driver.cpp's signatures and
// every number here against it.
#include <cstddef>
#include <cstdint>

#define RESULTS(X)                                                                                       \
	X(CUDA_SUCCESS, 0) X(CUDA_ERROR_INVALID_VALUE, 1) X(CUDA_ERROR_OUT_OF_MEMORY, 2)                     \
	X(CUDA_ERROR_NOT_INITIALIZED, 3) X(CUDA_ERROR_NO_DEVICE, 100) X(CUDA_ERROR_INVALID_DEVICE, 101)      \
	X(CUDA_ERROR_INVALID_CONTEXT, 201) X(CUDA_ERROR_INVALID_PTX, 218) X(CUDA_ERROR_INVALID_HANDLE, 400)  \
	X(CUDA_ERROR_NOT_FOUND, 500) X(CUDA_ERROR_ILLEGAL_ADDRESS, 700) X(CUDA_ERROR_UNKNOWN, 999)
#define ATTRIBUTES(X)                                                                                    \
	X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36) X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)      \
	X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)
#define JIT_OPTIONS(X) X(CU_JIT_ERROR_LOG_BUFFER, 5) X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)

// How tests steer the stand-in; see the end of driver.cpp.
extern "C" {
void standin_reset();
void standin_set(const char *setting, uint64_t value);
void standin_fail(const char *function, uint64_t n);
uint64_t standin_count(const char *what);
void standin_audit(char *text, size_t room);
}

#ifdef REAL_CUDA_H
#include <cuda.h>
#define AGREES(name, value) static_assert(name == value, #name);
RESULTS(AGREES) ATTRIBUTES(AGREES) JIT_OPTIONS(AGREES)
static_assert(sizeof(CUjit_option) == 4 && sizeof(CUdevice) == 4 && sizeof(CUdeviceptr) == 8);
#else
#define DECLARE(name, value) name = value,
enum CUresult : int { RESULTS(DECLARE) };
enum CUdevice_attribute : int { ATTRIBUTES(DECLARE) };
enum CUjit_option : int { JIT_OPTIONS(DECLARE) };
using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st *;
using CUmodule = struct CUmod_st *;
using CUfunction = struct CUfunc_st *;
using CUstream = struct CUstream_st *;
#endif
