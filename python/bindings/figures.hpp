#pragma once

#include "conversions.hpp"
#include "trompe/stimuli/figure.hpp"

namespace trompe::python {

using NamedLevels = std::vector<std::pair<std::string, std::vector<ParameterValue>>>;

std::vector<Factor> to_factors(const NamedLevels& levels);

}  // namespace trompe::python
