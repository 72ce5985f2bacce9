// The weighted logistic loss of a pack of linear models, with its gradient and Hessian.
#pragma once

#include <vector>

#include "simd.hpp"

// log(1 + x) for x from 0 to 1, as 2 atanh(x / (2 + x)).
inline Vec<double> log1p_of_unit(Vec<double> x) {
  const Vec<double> z = x / (2 + x), square = z * z;
  Vec<double> series{};
  UNROLLED for (int k = 31; k > 0; k -= 2) series = series * square + 2.0 / k;
  return z * series;
}

// A chunk of rows, each as (x, 1) times its label, +1 or -1, so its product with theta is a margin.
// The chunk is stored by columns, fits in the cache, and is reused for every model.
class SignedRows {
 public:
  static constexpr Index kCapacity = 512;

  explicit SignedRows(Index width)
      : size_(width + 1), cells_(round_up(size_, kTile) * kVectors) {}

  void fill(const float* features, const bool* positive, Index count) {
    vectors_ = round_up(count, kLanes<double>) / kLanes<double>;
    for (Index i = 0; i < vectors_ * kLanes<double>; ++i) {
      const double sign = i >= count ? 0 : positive[i] ? 1 : -1;
      const Index v = i / kLanes<double>, lane = i % kLanes<double>;
      for (Index j = 0; j < size_ - 1; ++j) {
        column(j)[v][lane] = i < count ? sign * features[i * (size_ - 1) + j] : 0;
      }
      column(size_ - 1)[v][lane] = sign;
    }
  }

  // Add these rows' terms for one model. Only the Hessian's lower triangle is written.
  void add_terms(const double* theta, double c_neg, double c_pos, double& value, double* gradient,
                 double* hessian) {
    const Vec<double> zero{};
    Vec<double> pulls[kVectors], curvatures[kVectors], losses{};
    Vec<double> margins[kVectors] = {};
    for (Index j = 0; j < size_; ++j) {
      for (Index v = 0; v < vectors_; ++v) margins[v] += theta[j] * column(j)[v];
    }
    for (Index v = 0; v < vectors_; ++v) {
      const Vec<double> sign = column(size_ - 1)[v], margin = margins[v];
      const Vec<double> cost = sign > 0 ? splat(c_pos) : sign < 0 ? splat(c_neg) : zero;
      const Vec<double> odds = exp_clamped<double>(smaller(margin, -margin));
      const Vec<double> likelier = 1 / (1 + odds);
      losses += cost * (log1p_of_unit(odds) - smaller(margin, zero));
      pulls[v] = cost * (margin > 0 ? odds * likelier : likelier);
      curvatures[v] = cost * odds * likelier * likelier;
    }
    value += lane_sum<double>(losses);
    for (Index j = 0; j < size_; ++j) {
      Vec<double> sum{};
      for (Index v = 0; v < vectors_; ++v) sum += pulls[v] * column(j)[v];
      gradient[j] -= lane_sum<double>(sum);
    }
    for (Index j = 0; j < size_; j += kTile) {
      for (Index k = 0; k <= j; k += kTile) add_hessian_tile(curvatures, j, k, hessian);
    }
  }

 private:
  // One vector of padding for each column, or all columns would compete for the same cache sets.
  static constexpr Index kVectors = kCapacity / kLanes<double> + 1;
  static constexpr int kTile = kVectorBytes == 64 ? 4 : 3;

  Vec<double>* column(Index j) { return &cells_[j * kVectors]; }

  void add_hessian_tile(const Vec<double>* curvatures, Index j, Index k, double* hessian) {
    Vec<double> sums[kTile][kTile] = {};
    for (Index v = 0; v < vectors_; ++v) {
      UNROLLED for (int r = 0; r < kTile; ++r) {
        const Vec<double> weighted = curvatures[v] * column(j + r)[v];
        UNROLLED for (int c = 0; c < kTile; ++c) sums[r][c] += weighted * column(k + c)[v];
      }
    }
    UNROLLED for (int r = 0; r < kTile; ++r) {
      UNROLLED for (int c = 0; c < kTile; ++c) {
        if (j + r < size_ && k + c <= j + r) {
          hessian[(j + r) * size_ + k + c] += lane_sum<double>(sums[r][c]);
        }
      }
    }
  }

  Index size_, vectors_ = 0;
  std::vector<Vec<double>> cells_;
};

// theta and gradients: (models, width + 1). costs: (models, 2), the negatives' and the positives'.
// The three results must come in as zeros.
inline void logistic_terms(const float* features, const bool* positive, Index rows, Index width,
                           Index first, Index end, const double* theta, const double* costs,
                           double* values, double* gradients, double* hessians) {
  const Index size = width + 1;
  SignedRows chunk(width);
  for (Index start = 0; start < rows; start += SignedRows::kCapacity) {
    chunk.fill(features + start * width, positive + start,
               std::min(SignedRows::kCapacity, rows - start));
    for (Index m = first; m < end; ++m) {
      chunk.add_terms(theta + m * size, costs[2 * m], costs[2 * m + 1], values[m],
                      gradients + m * size, hessians + m * size * size);
    }
  }
  for (double* h = hessians + first * size * size; h < hessians + end * size * size; h += size * size) {
    for (Index j = 0; j < size; ++j) {
      for (Index k = 0; k < j; ++k) h[k * size + j] = h[j * size + k];
    }
  }
}
