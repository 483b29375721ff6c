// Half precision. Each operation is done in float and rounded once.
#ifndef GS_SIM_CUDA_FP16_H
#define GS_SIM_CUDA_FP16_H

#include "cuda_runtime.h"
#include "gs_sim_half.h"

// clang-format off
struct __half {
    unsigned short bits;
    __half() = default;
    GS_SIM_INLINE __half(float value) : bits(gs_sim_float_to_half(value)) {}
    template <class T, class = decltype(T() % 1)> GS_SIM_INLINE __half(T value) : __half((float)value) {}
    GS_SIM_INLINE __half(double value) : __half((float)value) {}
    GS_SIM_INLINE operator float() const { return gs_sim_half_to_float(bits); }
};

struct __attribute__((aligned(4))) __half2 {
    __half x, y;
};

typedef __half half;
typedef __half2 half2;

inline __half __float2half(float x) { return x; }
inline __half __float2half_rn(float x) { return x; }
inline __half __double2half(double x) { return x; }
inline __half __int2half_rn(int x) { return x; }
inline float __half2float(__half x) { return x; }
inline int __half2int_rn(__half x) { return __float2int_rn(x); }
inline unsigned short __half_as_ushort(__half x) { return x.bits; }
inline __half __ushort_as_half(unsigned short bits) { __half x; x.bits = bits; return x; }
inline __half2 make_half2(__half x, __half y) { return {x, y}; }
inline __half2 __halves2half2(__half x, __half y) { return {x, y}; }
inline __half2 __half2half2(__half x) { return {x, x}; }
inline __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
inline __half2 __float2half2_rn(float x) { return {x, x}; }
inline __half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
inline float2 __half22float2(__half2 v) { return {v.x, v.y}; }
inline __half __low2half(__half2 v) { return v.x; }
inline __half __high2half(__half2 v) { return v.y; }
inline float __low2float(__half2 v) { return v.x; }
inline float __high2float(__half2 v) { return v.y; }

#define GS_SIM_HALF_ARITHMETIC(name, pair_name, op) \
    inline __half name(__half a, __half b) { return (float)a op (float)b; } \
    inline __half2 pair_name(__half2 a, __half2 b) { return {name(a.x, b.x), name(a.y, b.y)}; } \
    inline __half operator op(__half a, __half b) { return name(a, b); } \
    inline __half2 operator op(__half2 a, __half2 b) { return pair_name(a, b); } \
    GS_SIM_INLINE __half &operator op##=(__half &a, __half b) { return a = name(a, b); } \
    GS_SIM_INLINE __half2 &operator op##=(__half2 &a, __half2 b) { return a = pair_name(a, b); }
GS_SIM_HALF_ARITHMETIC(__hadd, __hadd2, +)
GS_SIM_HALF_ARITHMETIC(__hsub, __hsub2, -)
GS_SIM_HALF_ARITHMETIC(__hmul, __hmul2, *)
GS_SIM_HALF_ARITHMETIC(__hdiv, __h2div, /)

inline __half __hfma(__half a, __half b, __half c) { return fmaf(a, b, c); }
inline __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
inline __half __hneg(__half x) { return -(float)x; }
inline __half operator-(__half x) { return __hneg(x); }
inline __half __habs(__half x) { return fabsf(x); }
inline __half __hmax(__half a, __half b) { return fmaxf(a, b); }
inline __half __hmin(__half a, __half b) { return fminf(a, b); }
inline __half hexp(__half x) { return expf(x); }
inline __half hlog(__half x) { return logf(x); }
inline __half hsqrt(__half x) { return sqrtf(x); }
inline bool __heq(__half a, __half b) { return (float)a == (float)b; }
inline bool __hlt(__half a, __half b) { return (float)a < (float)b; }
inline bool __hle(__half a, __half b) { return (float)a <= (float)b; }
inline bool __hgt(__half a, __half b) { return __hlt(b, a); }
inline bool __hge(__half a, __half b) { return __hle(b, a); }
inline bool __hisnan(__half x) { return !__heq(x, x); }
// clang-format on

GS_SIM_SHUFFLES(__half, GS_SIM_INTEGER)
GS_SIM_ATOMIC(atomicAdd, __half, ADDS, false, old + value)

#endif
