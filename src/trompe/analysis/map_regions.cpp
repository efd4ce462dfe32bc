#include "trompe/analysis/map_regions.hpp"

#include <cmath>

#include "trompe/analysis/map_scaling.hpp"
#include "trompe/core/error.hpp"

namespace trompe {
namespace {

void require_region_grid(const Shape& grid, const Shape& other) {
  if (grid != other) {
    throw InputError("A region made for a map of {} met one of {}. Make it for that map's grid.",
                     describe_shape(grid), describe_shape(other));
  }
}

}  // namespace

MapRegion::MapRegion(const Tensor& mask, std::size_t height, std::size_t width)
    : cells_(gather_bilinearly(mask, height, width)) {
  for (double& cell : cells_.values()) {
    cell /= static_cast<double>(mask.size());
    area_ += cell;
  }
}

double MapRegion::overlap_with(const MapRegion& other) const {
  require_region_grid(cells_.shape(), other.cells_.shape());
  if (area_ == 0 || other.area_ == 0) {
    return NAN;
  }
  double overlap = 0;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    overlap += std::min(cells_[cell] / area_, other.cells_[cell] / other.area_);
  }
  return overlap;
}

double MapRegion::weigh(const Tensor& evidence) const {
  require_region_grid(cells_.shape(), evidence.shape());
  double sum = 0;
  for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
    sum += cells_[cell] * evidence[cell];
  }
  return sum;
}

std::vector<double> compute_evidence_fractions(const Tensor& evidence,
                                               std::span<const MapRegion> regions) {
  std::vector<double> fractions;
  double total = 0;
  for (const MapRegion& region : regions) {
    total += fractions.emplace_back(region.weigh(evidence));
  }
  for (double& fraction : fractions) {
    fraction = total > 0 ? fraction / total : NAN;
  }
  return fractions;
}

}  // namespace trompe
