// What gravity.cl needs of CUDA. NVRTC must be given --fmad=false, --ftz=false,
// --prec-div=true and --prec-sqrt=true.
typedef unsigned int u32;
typedef unsigned long long u64;

// Asking for only 512 resident threads leaves the assembler enough registers to
// start all of a run's loads at once.
#define KERNEL(threads) extern "C" __global__ __launch_bounds__(threads, 512 / (threads)) void
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define RESTRICT __restrict__
#define THREAD threadIdx.x
#define GROUP blockIdx.x
#define BARRIER() __syncthreads()
#define TAKE_TICKET(counter) atomicAdd(counter, 1u)
#define ROOT(x) __fsqrt_rn(x)
#define BITS(x) __float_as_uint(x)
