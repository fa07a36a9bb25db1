#include "model/records/sink.h"

namespace gcconv {

template class UniformSink<ForwardingSink>;

}  // namespace gcconv
