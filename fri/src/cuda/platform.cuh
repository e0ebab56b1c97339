// What differs between the card and the host's stand-in for it. No kernel shares memory between
// threads or waits for one, so the host can run a launch's threads one after another.

typedef unsigned int u32;
typedef unsigned long long u64;

struct Arguments {
    u64 words[ARGUMENTS];
};

#ifdef __CUDACC__
#define DEVICE __device__ __forceinline__
#define DEVICE_METHOD DEVICE
#define TABLE __constant__ const
#define UNROLL _Pragma("unroll")
#define KERNEL(name, Parameters)                                       \
    DEVICE void name##_thread(const Parameters &p, u64 thread);        \
    extern "C" __global__ void name(Arguments arguments) {             \
        const u64 thread = (u64)blockIdx.x * blockDim.x + threadIdx.x; \
        Parameters p;                                                  \
        memcpy(&p, arguments.words + 1, sizeof p);                     \
        if (thread < arguments.words[0]) name##_thread(p, thread);     \
    }                                                                  \
    DEVICE void name##_thread(const Parameters &p, u64 thread)
#else
#include <cstring>
#define DEVICE static inline
#define DEVICE_METHOD
#define TABLE static const
#define UNROLL
#define KERNEL(name, Parameters)                                                   \
    DEVICE void name##_thread(const Parameters &p, u64 thread);                    \
    extern "C" void name(const Arguments *arguments) {                             \
        Parameters p;                                                              \
        static_assert(sizeof p < sizeof *arguments, "too many parameters");        \
        std::memcpy(&p, arguments->words + 1, sizeof p);                           \
        for (u64 thread = arguments->words[0]; thread--;) name##_thread(p, thread); \
    }                                                                              \
    DEVICE void name##_thread(const Parameters &p, u64 thread)
#endif

