#include "model/analysis/analyses.h"

namespace gcconv {

template class UniformSink<Analyses>;

}  // namespace gcconv
