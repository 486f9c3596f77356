// The qualifiers, `dim3`, and the queries with which host code sizes a launch. What a query returns is unknown.

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __restrict__
#define __noinline__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) alignas(bytes)

#define STAND_IN_VECTORS(name, type) \
    struct alignas(2 * sizeof(type)) name##2 { type x, y; }; \
    struct name##3 { type x, y, z; }; \
    struct alignas(4 * sizeof(type)) name##4 { type x, y, z, w; }; \
    inline name##2 make_##name##2(type x, type y) { return {x, y}; } \
    inline name##3 make_##name##3(type x, type y, type z) { return {x, y, z}; } \
    inline name##4 make_##name##4(type x, type y, type z, type w) { return {x, y, z, w}; }
STAND_IN_VECTORS(char, signed char)
STAND_IN_VECTORS(uchar, unsigned char)
STAND_IN_VECTORS(short, short)
STAND_IN_VECTORS(ushort, unsigned short)
STAND_IN_VECTORS(int, int)
STAND_IN_VECTORS(uint, unsigned int)
STAND_IN_VECTORS(float, float)

struct __half { unsigned short bits; };
struct __half2 { unsigned int bits; };
struct __nv_bfloat16 { unsigned short bits; };
struct __nv_bfloat162 { unsigned int bits; };
typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

struct dim3 {
    unsigned int x, y, z;
    constexpr dim3(unsigned int width = 1, unsigned int height = 1, unsigned int depth = 1)
        : x(width), y(height), z(depth) {}
};

extern const uint3 threadIdx;
extern const uint3 blockIdx;
extern const dim3 blockDim;
extern const dim3 gridDim;
constexpr int warpSize = 32;

// Mixed signs are compared as unsigned.
#define STAND_IN_EXTREMES(result, left, right) \
    inline result min(left a, right b) { return static_cast<result>(a) < static_cast<result>(b) ? a : b; } \
    inline result max(left a, right b) { return static_cast<result>(a) < static_cast<result>(b) ? b : a; }
#define STAND_IN_INTEGER_EXTREMES(type) \
    STAND_IN_EXTREMES(type, type, type) \
    STAND_IN_EXTREMES(unsigned type, unsigned type, unsigned type) \
    STAND_IN_EXTREMES(unsigned type, type, unsigned type) \
    STAND_IN_EXTREMES(unsigned type, unsigned type, type)
STAND_IN_INTEGER_EXTREMES(int)
STAND_IN_INTEGER_EXTREMES(long)
STAND_IN_INTEGER_EXTREMES(long long)
STAND_IN_EXTREMES(float, float, float)
STAND_IN_EXTREMES(double, double, double)
STAND_IN_EXTREMES(double, float, double)
STAND_IN_EXTREMES(double, double, float)

enum cudaError {
    cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2, cudaErrorInvalidConfiguration = 9,
    cudaErrorNoDevice = 100, cudaErrorInvalidDevice = 101, cudaErrorNotSupported = 801, cudaErrorUnknown = 999,
};
typedef cudaError cudaError_t;
typedef struct CUstream_st* cudaStream_t;

struct cudaDeviceProp {
    char name[256];
    int major, minor, multiProcessorCount, warpSize;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
    int regsPerBlock, regsPerMultiprocessor;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor, reservedSharedMemPerBlock;
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment;
    int l2CacheSize, persistingL2CacheMaxSize, clockRate, memoryClockRate, memoryBusWidth;
    int asyncEngineCount, concurrentKernels, cooperativeLaunch, integrated, unifiedAddressing;
    OtherProperties others;  // of no known type, so that the size of this struct is not known either
};

enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock = 1, cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX = 5, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ, cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrTotalConstantMemory = 9, cudaDevAttrWarpSize, cudaDevAttrMaxPitch, cudaDevAttrMaxRegistersPerBlock,
    cudaDevAttrClockRate = 13, cudaDevAttrMultiProcessorCount = 16,
    cudaDevAttrMemoryClockRate = 36, cudaDevAttrGlobalMemoryBusWidth, cudaDevAttrL2CacheSize,
    cudaDevAttrMaxThreadsPerMultiProcessor = 39,
    cudaDevAttrComputeCapabilityMajor = 75, cudaDevAttrComputeCapabilityMinor,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81, cudaDevAttrMaxRegistersPerMultiprocessor,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97, cudaDevAttrMaxBlocksPerMultiprocessor = 106,
};

namespace stand_in {
cudaDeviceProp DeviceProperties();
int Count();
size_t Bytes();
}

inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device)
{
    *properties = stand_in::DeviceProperties();
    properties->warpSize = warpSize;
    return cudaSuccess;
}

inline cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device)
{
    if (attribute == cudaDevAttrWarpSize) *value = warpSize;
    else *value = stand_in::Count();
    return cudaSuccess;
}

inline cudaError_t cudaMemGetInfo(size_t* free, size_t* total)
{
    *free = stand_in::Bytes();
    *total = stand_in::Bytes();
    return cudaSuccess;
}

template <class Kernel>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const Kernel& kernel, int threads, size_t bytes)
{
    *blocks = stand_in::Count();
    return cudaSuccess;
}

inline cudaError_t cudaGetDevice(int* device) { *device = stand_in::Count(); return cudaSuccess; }
inline cudaError_t cudaGetDeviceCount(int* count) { *count = stand_in::Count(); return cudaSuccess; }
inline cudaError_t cudaSetDevice(int device) { return cudaSuccess; }
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t error);
