// SIMD helpers on the widest vectors that this build may use, by GCC and Clang's vector extensions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(__SSE2__)
#include <xmmintrin.h>
#endif

#define UNROLLED _Pragma("GCC unroll 16")

using Index = std::int64_t;

#if defined(__AVX512F__)
constexpr int kVectorBytes = 64;
#elif defined(__AVX2__)
constexpr int kVectorBytes = 32;
#else
constexpr int kVectorBytes = 16;
#endif

template <class T>
struct VectorOf {
  typedef T type __attribute__((vector_size(kVectorBytes)));
};
template <class T>
using Vec = typename VectorOf<T>::type;
template <class T>
constexpr int kLanes = kVectorBytes / sizeof(T);

template <class T>
Vec<T> splat(T value) {
  return value - Vec<T>{};
}

template <class T>
Vec<T> load(const T* from) {
  Vec<T> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class T>
void store(T* to, Vec<T> vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// If `a` is NaN, both functions return NaN.
template <class V>
V larger(V a, V b) {
  return a < b ? b : a;
}
template <class V>
V smaller(V a, V b) {
  return a > b ? b : a;
}

// Reduce a vector's lanes to one value, by combining its two halves recursively.
template <class T, int Bytes = kVectorBytes, class V, class Combine>
T across(V vector, Combine combine) {
  if constexpr (Bytes == 2 * sizeof(T)) {
    return combine(T{vector[0]}, T{vector[1]});
  } else {
    typedef T Half __attribute__((vector_size(Bytes / 2)));
    Half halves[2];
    std::memcpy(halves, &vector, Bytes);
    return across<T, Bytes / 2>(combine(halves[0], halves[1]), combine);
  }
}
template <class T>
T lane_sum(Vec<T> vector) {
  return across<T>(vector, [](auto a, auto b) { return a + b; });
}
template <class T>
T lane_max(Vec<T> vector) {
  return across<T>(vector, [](auto a, auto b) { return larger(a, b); });
}
template <class T>
T lane_min(Vec<T> vector) {
  return across<T>(vector, [](auto a, auto b) { return smaller(a, b); });
}

constexpr Index round_up(Index count, Index step) { return (count + step - 1) / step * step; }

// e^x to a few units in the last place, with x clamped so that the result is finite and not zero.
template <class T>
Vec<T> exp_clamped(Vec<T> x) {
  constexpr bool single = sizeof(T) == 4;
  using Bits = Vec<std::conditional_t<single, std::uint32_t, std::uint64_t>>;
  constexpr int mantissa_bits = single ? 23 : 52, degree = single ? 7 : 13;
  constexpr T limit = single ? 85 : 700;
  // Adding this leaves the nearest integer in the low bits of the mantissa.
  constexpr T rounder = T(3ull << (mantissa_bits - 1));
  constexpr T log2_e = 1.4426950408889634, ln2_high = 0.693359375, ln2_low = -2.1219444005469058e-4;

  x = smaller(larger(x, splat(-limit)), splat(limit));
  const Vec<T> rounded = x * log2_e + rounder, twos = rounded - rounder;
  const Vec<T> rest = x - twos * ln2_high - twos * ln2_low;
  double factorial = 1;
  UNROLLED for (int k = 2; k <= degree; ++k) factorial *= k;
  Vec<T> series = splat(T(1 / factorial));
  UNROLLED for (int k = degree; k > 0; --k) series = series * rest + T(1 / (factorial /= k));
  return (Vec<T>)((Bits)series + ((Bits)rounded << mantissa_bits));
}

// One vector-sized block of an array: full, or the partial block at the array's end.
template <class T, bool Whole>
struct Block {
  Index start, count;

  Vec<T> read(const T* array, T padding) const {
    if constexpr (Whole) return load(array + start);
    Vec<T> vector = splat(padding);
    std::memcpy(&vector, array + start, count * sizeof(T));
    return vector;
  }
  void write(T* array, Vec<T> vector) const {
    std::memcpy(array + start, &vector, Whole ? sizeof vector : count * sizeof(T));
  }
};

template <class T, class Visit>
void for_blocks(Index start, Index end, Visit visit) {
  for (; start + kLanes<T> <= end; start += kLanes<T>) visit(Block<T, true>{start, kLanes<T>});
  if (start < end) visit(Block<T, false>{start, end - start});
}

// N sums over an array: `visit(block, sums)` adds to N vectors. These are flushed into doubles
// regularly, since a float that has summed a million values rounds small terms away.
template <class T, int N, class Visit>
std::array<double, N> sum_blocks(Index count, Visit visit) {
  constexpr Index run = 128 * kLanes<T>;
  std::array<double, N> totals{};
  for (Index start = 0; start < count; start += run) {
    Vec<T> sums[N] = {};
    for_blocks<T>(start, std::min(start + run, count), [&](auto block) { visit(block, sums); });
    UNROLLED for (int k = 0; k < N; ++k) totals[k] += lane_sum<T>(sums[k]);
  }
  return totals;
}

// Flushes subnormals to zero while in scope. A sigmoid's far tails are subnormal, and many x86
// processors are 100 times slower on those.
class FlushSubnormals {
#if defined(__SSE2__)
  const unsigned before_ = _mm_getcsr();

 public:
  FlushSubnormals() { _mm_setcsr(before_ | 0x8040); }
  ~FlushSubnormals() { _mm_setcsr(before_); }
#endif
};
