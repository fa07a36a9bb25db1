#include "cmd/program.h"

int main(int count, char** words) { return gcconv::run_program(count, words); }
