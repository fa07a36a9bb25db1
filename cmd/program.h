// The whole program, from its command line to its exit status.
#pragma once

namespace gcconv {

// Takes and returns what main does.
int run_program(int count, char** words);

}  // namespace gcconv
