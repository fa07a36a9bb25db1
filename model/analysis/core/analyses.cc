#include "model/analysis/core/analyses.h"

#include <stdexcept>
#include <string>

namespace gcconv {

template class UniformSink<Analyses>;

RunSink& Analyses::require(const char* type, const std::type_info& named) const {
  if (RunSink* found = find(type)) return *found;
  throw std::logic_error(std::string("internal error: this analysis was not added: ") +
                         named.name());
}

}  // namespace gcconv
