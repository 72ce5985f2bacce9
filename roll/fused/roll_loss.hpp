// One model's ROLL loss and its gradient. losses/roll.py and losses/kde.py are the reference.
#pragma once

#include <cmath>
#include <limits>

#include "simd.hpp"

// The "limited" class sets the threshold: the negatives, or if `mirrored` (a TPR target) the
// positives, with all scores negated.
template <class T>
class RollLoss {
 public:
  RollLoss(const T* labels, Index rows, bool mirrored)
      : labels_(labels), rows_(rows), sign_(mirrored ? -1 : 1) {
    const double positives = sum_blocks<T, 1>(rows, [&](auto block, Vec<T>* sums) {
      sums[0] += block.read(labels, 0) == 1 ? splat<T>(1) : splat<T>(0);
    })[0];
    limited_rows_ = mirrored ? positives : rows - positives;
  }

  // Returns the loss, and writes its gradient. `gradient` is scratch space until the last pass.
  // The bandwidth is `scale`, times the scores' standard deviation if `follows_scores`.
  T operator()(const T* scores, double tail, double scale, bool follows_scores, T* gradient) const {
    const Spread spread = copy_limited(scores, gradient);
    const double bandwidth = follows_scores ? scale * std::sqrt(spread.variance) : scale;
    if (!std::isfinite(spread.mean + bandwidth)) {
      std::fill_n(gradient, rows_, kNan);
      return kNan;
    }
    const double wanted = rows_wanted(tail), above = std::floor(wanted);
    const T centre = near_order_statistic(gradient, above, spread, kSlack * bandwidth);
    const T far_side = wanted == above ? beyond_gap(gradient, above, centre, bandwidth) : kInfinity;
    const T inverse = 1 / bandwidth;
    // Scores in bandwidths from `centre`, with a wide gap narrowed so that exp cannot overflow.
    // Only the kernel's exponential tails reach across it, so no row's share of tau changes.
    const auto narrowed = [&](Vec<T> score) {
      return score >= far_side ? (score - far_side) * inverse + kWidestGap
                               : (score - centre) * inverse;
    };
    for_blocks<T>(0, rows_, [&](auto block) {
      block.write(gradient, exp_clamped<T>(narrowed(block.read(gradient, 0))));
    });
    const T narrowed_tau = solve(gradient, wanted, above);
    const T removed = far_side < kInfinity ? (far_side - centre) * inverse - kWidestGap : 0;
    const T tau = narrowed_tau + removed / 2;

    const auto [missed, mass_limited, mass_other, moment_limited, moment_other] =
        sum_blocks<T, 5>(rows_, [&](auto block, Vec<T>* sums) {
          const auto limited = is_limited(block), other = is_other(block);
          const Vec<T> score = sign_ * block.read(scores, 0);
          const Vec<T> distance = (score - centre) * inverse - tau;
          const Vec<T> odds = exp_clamped<T>(limited ? narrowed(score) - narrowed_tau : distance);
          const Vec<T> below = 1 / (1 + odds), kernel = odds * below * below, zero{};
          sums[0] += other ? below : zero;
          sums[1] += limited ? kernel : zero;
          sums[2] += other ? kernel : zero;
          sums[3] += limited ? kernel * distance : zero;
          sums[4] += other ? kernel * distance : zero;
          block.write(gradient, kernel);
        });

    // Implicit function theorem: d tau / d score is a limited row's share of the density at tau.
    const double other_rows = rows_ - limited_rows_;
    const double by_other = -1 / other_rows, by_limited = mass_other / mass_limited / other_rows;
    const double by_log_bandwidth = -(by_limited * moment_limited + by_other * moment_other);
    const T by_offset = follows_scores ? by_log_bandwidth / ((rows_ - 1) * spread.variance) : 0;
    const Vec<T> limited_factor = splat<T>(sign_ * by_limited / bandwidth);
    const Vec<T> other_factor = splat<T>(sign_ * by_other / bandwidth);
    for_blocks<T>(0, rows_, [&](auto block) {
      const Vec<T> factor = is_limited(block) ? limited_factor : other_factor;
      const Vec<T> offset = block.read(scores, 0) - spread.mean - spread.mean_rest;
      block.write(gradient, factor * block.read(gradient, 0) + by_offset * offset);
    });
    return missed / other_rows;
  }

 private:
  static constexpr T kInfinity = std::numeric_limits<T>::infinity();
  static constexpr T kNan = std::numeric_limits<T>::quiet_NaN();
  static constexpr double kEpsilon = std::numeric_limits<T>::epsilon();
  static constexpr double kVarianceFloor = 1e-12;
  static constexpr int kMaxSolverSteps = 50;
  // Both are in bandwidths.
  static constexpr T kSlack = 2, kWidestGap = sizeof(T) == 4 ? 40 : 80;

  // The mean and variance are of all the scores; `lowest` and `highest` are of the limited class.
  // `mean_rest` is the rounding error of `mean`.
  struct Spread {
    T mean, mean_rest;
    double variance;
    T lowest, highest;
  };

  double rows_wanted(double tail) const {
    const double rows = tail * limited_rows_, whole = std::round(rows);
    const bool is_whole = std::abs(rows - whole) <= 1e-9 * rows && whole < limited_rows_;
    return is_whole ? whole : rows;
  }

  // Padding lanes read as the opposite of the class asked for, so they count as neither.
  template <class B>
  auto is_limited(B block) const {
    return has_class(block, sign_ < 0);
  }
  template <class B>
  auto is_other(B block) const {
    return has_class(block, sign_ > 0);
  }
  template <class B>
  auto has_class(B block, bool positive) const {
    return positive ? block.read(labels_, 0) == 1 : block.read(labels_, 1) != 1;
  }

  // Writes the limited rows' signed scores, and minus infinity for the others.
  Spread copy_limited(const T* scores, T* limited) const {
    const T first = scores[0];
    const T mean = first + sum_blocks<T, 1>(rows_, [&](auto block, Vec<T>* sums) {
                             sums[0] += block.read(scores, first) - first;
                           })[0] / rows_;
    Vec<T> lowest = splat(kInfinity), highest = -lowest;
    const auto [drift, squares] = sum_blocks<T, 2>(rows_, [&](auto block, Vec<T>* sums) {
      const Vec<T> score = block.read(scores, mean), offset = score - mean;
      sums[0] += offset;
      sums[1] += offset * offset;
      const auto counts = is_limited(block);
      const Vec<T> kept = counts ? sign_ * score : splat(-kInfinity);
      lowest = smaller(lowest, counts ? kept : splat(kInfinity));
      highest = larger(highest, kept);
      block.write(limited, kept);
    });
    const double variance = std::max(squares - drift * drift / rows_, 0.0) / (rows_ - 1);
    return {mean, T(drift / rows_), variance + kVarianceFloor, lane_min<T>(lowest), lane_max<T>(highest)};
  }

  // The number of scores above a pivot, and the nearest score on each side of the pivot.
  struct Cut {
    double over;
    T next_down, next_up;
  };

  Cut cut_at(const T* limited, T pivot) const {
    Vec<T> next_up = splat(kInfinity), next_down = -next_up;
    const double over = sum_blocks<T, 1>(rows_, [&](auto block, Vec<T>* sums) {
      const Vec<T> score = block.read(limited, -kInfinity);
      const auto is_over = score > pivot;
      sums[0] += is_over ? splat<T>(1) : splat<T>(0);
      next_up = smaller(next_up, is_over ? score : splat(kInfinity));
      next_down = larger(next_down, is_over ? splat(-kInfinity) : score);
    })[0];
    return {over, lane_max<T>(next_down), lane_min<T>(next_up)};
  }

  // A score at most `slack` below the (above + 1)-th highest. It bisects by counting, which
  // vectorises where a sort would not. After each step the new bound snaps to an actual score.
  T near_order_statistic(const T* limited, double above, Spread spread, double slack) const {
    T low = spread.lowest, high = spread.highest;
    while (double{high} - low > slack) {
      const T middle = low / 2 + high / 2;
      const Cut cut = cut_at(limited, middle < high ? std::max(middle, low) : low);
      if (cut.over > above) {
        low = cut.next_up;
      } else {
        high = cut.next_down;
      }
    }
    return low;
  }

  // The lowest of the top `above` scores if a wide gap separates them from the rest, else infinity.
  T beyond_gap(const T* limited, double above, T centre, double bandwidth) const {
    const Cut cut = cut_at(limited, centre + (kSlack + 1) * bandwidth);
    const bool is_wide = cut.over == above && cut.next_up - centre > kWidestGap * bandwidth;
    return is_wide ? cut.next_up : kInfinity;
  }

  // Solve sum(sigmoid(u - tau)) = wanted for tau, given e^u, by Newton's method as in kde.py.
  double solve(const T* exponentials, double wanted, double above) const {
    const auto logit = [](double p) { return std::log(p / (1 - p)); };
    double low = -logit(std::min(wanted / (above + 1), 1 - kEpsilon)) - 1;
    double high = std::min<double>(kSlack + 1 - logit((wanted - above) / (limited_rows_ - above)),
                                   kWidestGap + 20);
    double tau = std::max(low, std::min(0.0, high));
    for (int step = 0; step < kMaxSolverSteps; ++step) {
      const T level = std::exp(tau);
      const auto [over, gained, lost, gain_slope, loss_slope] =
          sum_blocks<T, 5>(rows_, [&](auto block, Vec<T>* sums) {
            const Vec<T> exponential = block.read(exponentials, 0), zero{};
            const auto is_over = exponential > level;
            const Vec<T> lesser = (is_over ? splat(level) : exponential) / (exponential + level);
            const Vec<T> kernel = lesser - lesser * lesser;
            sums[0] += is_over ? splat<T>(1) : zero;
            sums[1] += is_over ? zero : lesser;
            sums[2] += is_over ? lesser : zero;
            sums[3] += is_over ? zero : kernel;
            sums[4] += is_over ? kernel : zero;
          });
      const double surplus = gained + std::max(over - wanted, 0.0);
      const double deficit = lost + std::max(wanted - over, 0.0);
      const double excess = std::log(surplus / deficit);
      const double move = excess / (gain_slope / surplus + loss_slope / deficit);
      const double newton = tau + move;
      // Convergence is quadratic, so a step this short needs no further iteration.
      if (move * move < 32 * kEpsilon) return newton;
      (excess > 0 ? low : high) = tau;
      tau = newton >= low && newton <= high ? newton : (low + high) / 2;
    }
    return tau;
  }

  const T* labels_;
  Index rows_;
  T sign_;
  double limited_rows_;
};
