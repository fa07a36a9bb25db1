// The names in a process's command line. Nothing else of it is kept, as it can hold secrets.
#pragma once

#include <string>
#include <string_view>

namespace gcconv::dotnet {

// "C:\app\Shop.Api.exe" gives "Shop.Api", as in PerfView.
std::string_view process_name_of(std::string_view path);

// These take `"C:\Program Files\dotnet\dotnet.exe" exec app/Shop.dll --port 80`, and give "dotnet"
// and "Shop". The second is empty where the command line names no assembly.
std::string_view program_in(std::string_view command_line);
std::string_view entry_assembly_in(std::string_view command_line);

// Takes UTF-16 that ends in a zero, and gives as much of it with only those two names and blanks.
std::string without_arguments(std::string_view wide_command_line);

}  // namespace gcconv::dotnet
