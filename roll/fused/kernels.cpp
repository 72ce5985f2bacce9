// The entry points that library.py calls. Each kernel handles the models in [first, end), and
// returns false if memory ran out.
#include <new>

#include "hidden_layer.hpp"
#include "logistic.hpp"
#include "roll_loss.hpp"

#define EXPORTED extern "C" __attribute__((visibility("default"), flatten))

template <class Work>
static bool run(Work work) {
  [[maybe_unused]] const FlushSubnormals flush;
  try {
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

// settings: (models, 3): tail, bandwidth, and 1 if the bandwidth is in standard deviations.
template <class T>
static bool roll_losses(Index first, Index end, Index rows, Index mirrored, const T* scores,
                        const T* labels, const double* settings, T* losses, T* gradients) {
  return run([&] {
    const RollLoss<T> loss(labels, rows, mirrored);
    for (Index m = first; m < end; ++m) {
      const double* own = settings + 3 * m;
      losses[m] = loss(scores + m * rows, own[0], own[1], own[2] != 0, gradients + m * rows);
    }
  });
}

EXPORTED bool roll_float32(Index first, Index end, Index rows, Index mirrored, const float* scores,
                           const float* labels, const double* settings, float* losses,
                           float* gradients) {
  return roll_losses(first, end, rows, mirrored, scores, labels, settings, losses, gradients);
}

EXPORTED bool roll_float64(Index first, Index end, Index rows, Index mirrored, const double* scores,
                           const double* labels, const double* settings, double* losses,
                           double* gradients) {
  return roll_losses(first, end, rows, mirrored, scores, labels, settings, losses, gradients);
}

EXPORTED bool hidden_forward(Index first, Index end, Index rows, Index width, Index units,
                             const float* features, const float* hidden, const float* bias,
                             const float* output, float* scores) {
  const HiddenLayer layer{features, hidden, bias, output, rows, width, units};
  return run([&] { hidden_scores(layer, first, end, scores); });
}

EXPORTED bool hidden_backward(Index first, Index end, Index rows, Index width, Index units,
                              const float* features, const float* hidden, const float* bias,
                              const float* output, const float* by_scores, float* by_hidden,
                              float* by_bias, float* by_output) {
  const HiddenLayer layer{features, hidden, bias, output, rows, width, units};
  return run([&] { hidden_gradients(layer, first, end, by_scores, by_hidden, by_bias, by_output); });
}

EXPORTED bool logistic(Index first, Index end, Index rows, Index width, const float* features,
                       const bool* positive, const double* theta, const double* costs,
                       double* values, double* gradients, double* hessians) {
  return run([&] {
    logistic_terms(features, positive, rows, width, first, end, theta, costs, values, gradients,
                   hessians);
  });
}

// The widest vectors that this processor runs, in bytes.
EXPORTED int processor_vector_bytes() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 16;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? 64 : 32;
#else
  return 16;
#endif
}
