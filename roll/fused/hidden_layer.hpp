// The network's hidden layer, output . max(0, hidden x + bias), and its gradient.
//
// The activations never leave the L1 cache. Stored for a whole pack of models they take megabytes,
// and that memory traffic takes several times as long as the arithmetic.
#pragma once

#include <vector>

#include "simd.hpp"

// features: (rows, width). hidden: (models, units, width). bias and output: (models, units).
struct HiddenLayer {
  const float *features, *hidden, *bias, *output;
  Index rows, width, units;
};

// A tile of a matrix product, in registers: 4 rows by as many vectors as there is room for.
template <int Vectors>
struct Tile {
  static constexpr int kRows = 4, kColumns = Vectors * kLanes<float>;
  Vec<float> cells[kRows][Vectors];

  template <class Visit>
  void each(Visit visit) {
    UNROLLED for (int r = 0; r < kRows; ++r) {
      UNROLLED for (int v = 0; v < Vectors; ++v) visit(cells[r][v], r, v * kLanes<float>);
    }
  }

  // Add the sum over k of left(r, k) times the k-th row of `right`.
  template <class Left>
  void multiply_add(Index depth, Left left, const float* right, Index right_stride) {
    for (Index k = 0; k < depth; ++k, right += right_stride) {
      each([&](Vec<float>& cell, int r, int column) { cell += left(r, k) * load(right + column); });
    }
  }
};

// Writes scores: (models, rows). Vector lanes run over the rows, so equal rows get equal scores.
inline void hidden_scores(const HiddenLayer& layer, Index first, Index end, float* scores) {
  using Rows = Tile<kVectorBytes == 64 ? 4 : 2>;
  const Index width = layer.width, units = layer.units;
  std::vector<float> columns(width * Rows::kColumns);
  for (Index start = 0; start < layer.rows; start += Rows::kColumns) {
    const Index count = std::min<Index>(Rows::kColumns, layer.rows - start);
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < width; ++j) {
        columns[j * Rows::kColumns + i] = layer.features[(start + i) * width + j];
      }
    }
    for (Index model = first; model < end; ++model) {
      Vec<float> sums[Rows::kColumns / kLanes<float>] = {};
      for (Index unit = model * units; unit < (model + 1) * units; unit += Rows::kRows) {
        const float* weights = layer.hidden + unit * width;
        Rows tile;
        tile.each([&](Vec<float>& cell, int r, int) { cell = splat(layer.bias[unit + r]); });
        tile.multiply_add(
            width, [&](int r, Index j) { return weights[r * width + j]; }, columns.data(),
            Rows::kColumns);
        tile.each([&](Vec<float>& cell, int r, int column) {
          sums[column / kLanes<float>] += layer.output[unit + r] * larger(cell, Vec<float>{});
        });
      }
      float* out = scores + model * layer.rows + start;
      if (count == Rows::kColumns) {
        std::memcpy(out, sums, sizeof sums);
      } else {
        std::copy_n(reinterpret_cast<const float*>(sums), count, out);
      }
    }
  }
}

// The backward pass: from `by_scores`, (models, rows), to the gradients of the three weights.
//
// All three follow from one sum for each unit: (x, 1) times the score's gradient, summed over
// the rows where the unit is active. Here vector lanes run over the units.
inline void hidden_gradients(const HiddenLayer& layer, Index first, Index end,
                             const float* by_scores, float* by_hidden, float* by_bias,
                             float* by_output) {
  using Units = Tile<2>;
  constexpr Index kUnits = Units::kColumns, kChunk = 64;
  const Index width = layer.width, units = layer.units, rows = round_up(layer.rows, Units::kRows);
  const Index stride = round_up(width + 1, Units::kRows);
  std::vector<float> inputs(rows * stride), pulls(rows);
  for (Index i = 0; i < layer.rows; ++i) {
    std::copy_n(layer.features + i * width, width, &inputs[i * stride]);
    inputs[i * stride + width] = 1;
  }
  std::vector<float> weights(width * kUnits), sums(stride * kUnits);
  alignas(kVectorBytes) float active[kChunk * kUnits];

  for (Index unit = first * units; unit < end * units; unit += kUnits) {
    std::copy_n(by_scores + unit / units * layer.rows, layer.rows, pulls.begin());
    for (Index u = 0; u < kUnits; ++u) {
      for (Index j = 0; j < width; ++j) weights[j * kUnits + u] = layer.hidden[(unit + u) * width + j];
    }
    std::fill(sums.begin(), sums.end(), 0);
    for (Index start = 0; start < rows; start += kChunk) {
      const Index count = std::min(kChunk, rows - start);
      const float* x = &inputs[start * stride];
      Units tile;
      for (Index i = 0; i < count; i += Units::kRows) {
        tile.each([&](Vec<float>& cell, int, int u) { cell = load(layer.bias + unit + u); });
        tile.multiply_add(
            width, [&](int r, Index j) { return x[(i + r) * stride + j]; }, weights.data(), kUnits);
        tile.each([&](Vec<float>& cell, int r, int u) {
          store(active + (i + r) * kUnits + u, cell > 0 ? splat(pulls[start + i + r]) : Vec<float>{});
        });
      }
      for (Index j = 0; j < stride; j += Units::kRows) {
        tile.each([&](Vec<float>& cell, int r, int u) { cell = load(&sums[(j + r) * kUnits + u]); });
        tile.multiply_add(
            count, [&](int r, Index i) { return x[i * stride + j + r]; }, active, kUnits);
        tile.each([&](Vec<float>& cell, int r, int u) { store(&sums[(j + r) * kUnits + u], cell); });
      }
    }
    for (Index u = 0; u < kUnits; ++u) {
      const float output = layer.output[unit + u], total = sums[width * kUnits + u];
      float value = layer.bias[unit + u] * total;
      for (Index j = 0; j < width; ++j) {
        by_hidden[(unit + u) * width + j] = output * sums[j * kUnits + u];
        value += weights[j * kUnits + u] * sums[j * kUnits + u];
      }
      by_bias[unit + u] = output * total;
      by_output[unit + u] = value;
    }
  }
}
