// Gives the members of zip and tar files as input files, without unpacking them.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "parsers/sources/opener.h"

namespace gcconv {

// Whether to read a member of an archive.
using AdmitsMember = std::function<bool(std::string_view archive, std::string_view member)>;

// In both, `content` is that of `archive`, and a member can be opened only during the call that it
// is handed to.

// For an archive that can be read again. Members can be opened in any order, one at a time. Up to
// 128 MiB of them are kept in memory if that order keeps going back.
void with_all_members(const InputFile& archive, Decoded& content, const Opener& opener,
                      const AdmitsMember& admits,
                      const std::function<void(std::vector<InputFile>)>& take);

// For one that comes down a pipe. Each member can be opened once.
void for_each_member(const InputFile& archive, Decoded& content, const Opener& opener,
                     const AdmitsMember& admits, const std::function<void(const InputFile&)>& take);

}  // namespace gcconv
