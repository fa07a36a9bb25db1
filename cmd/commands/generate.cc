// The man page and shell completions, from the same tables as --help, and the manual's lists.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cmd/command.h"
#include "cmd/options/command_list.h"
#include "cmd/options/help.h"
#include "emitters/text/metric_list.h"
#include "emitters/text/rule_list.h"
#include "model/records/usage_error.h"

namespace gcconv {
namespace {

std::string roff(std::string_view text) {
  std::string result = "\\&";
  for (const char c : text) {
    result += c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '`' ? "\\(ga" : std::string(1, c);
  }
  return result;
}

void write_man_page(Buffer& out) {
  out << ".TH GCCONV 1 \"\" \"gcconv " GCCONV_VERSION "\" \"User Commands\"\n.SH NAME\ngcconv \\- "
      << kTagline
      << "\n.SH SYNOPSIS\n.B gcconv\n.I COMMAND\n[OPTION...] [INPUT...]\n.SH DESCRIPTION\n"
      << roff(kAboutInputs) << "\n.SH COMMANDS\n";
  for (const Command& command : commands()) {
    out << fmt::format(".SS {} {}\n{}. {}\n", command.name, roff(command.operands),
                       roff(command.purpose), roff(command.description));
    const std::unique_ptr<Invocation> invocation = command.invoke();
    for (const Option& option : invocation->options) {
      out << fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(synopsis_of(option)),
                         roff(description_of(option)));
    }
    for (const Example& example : command.examples) {
      out << fmt::format(".PP\n{}\n.RS\n.EX\n{}\n.EE\n.RE\n", roff(example.meaning),
                         roff(example.line));
    }
  }
  out << ".SH EXIT STATUS\n"
      << roff(kAboutExitStatus)
      << "\n.SH ENVIRONMENT\n.TP\n.B NO_COLOR\nWhen set, text is not coloured.\n";
}

void write_bash(Buffer& out) {
  out << "_gcconv() {\n  local current=${COMP_WORDS[COMP_CWORD]} words=\n  if ((COMP_CWORD == 1)); "
         "then\n"
      << fmt::format("    words='{} --help --version'\n", fmt::join(command_names(), " "))
      << "  else\n    case ${COMP_WORDS[1]}/${COMP_WORDS[COMP_CWORD - 1]}/$current in\n";
  for (const Command& command : commands()) {
    std::vector<std::string_view> names;
    const std::unique_ptr<Invocation> invocation = command.invoke();
    for (const Option& option : invocation->options) {
      names.push_back(option.name);
      if (!option.choices.empty()) {
        out << fmt::format("      {}/--{}/*) words='{}' ;;\n", command.name, option.name,
                           fmt::join(option.choices, " "));
      }
    }
    out << fmt::format("      {}/*/-*) words='--{}' ;;\n", command.name, fmt::join(names, " --"));
  }
  out << "    esac\n  fi\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
         "complete -o default -F _gcconv gcconv\n";
}

// For use between single quotes in zsh.
std::string zsh_quoted(std::string_view text) {
  std::string result;
  for (const char c : backslashed(text, "[]:")) {
    result += c == '\'' ? "'\\''" : std::string(1, c);
  }
  return result;
}

void write_zsh(Buffer& out) {
  out << "#compdef gcconv\n\nif ((CURRENT == 2)); then\n  local -a names=(\n";
  for (const Command& command : commands()) {
    out << fmt::format("    '{}:{}'\n", command.name, zsh_quoted(command.purpose));
  }
  out << "  )\n  _describe command names\n  return\nfi\n\nshift words\n((CURRENT--))\ncase "
         "$words[1] in\n";
  for (const Command& command : commands()) {
    out << fmt::format("  {}) _arguments \\\n", command.name);
    const std::unique_ptr<Invocation> invocation = command.invoke();
    for (const Option& option : invocation->options) {
      const std::string action =
          option.choices.empty()
              ? (option.value == "FILE" || option.value == "INPUT" ? "_files" : " ")
              : fmt::format("({})", fmt::join(option.choices, " "));
      const std::string rest = fmt::format(
          "[{}]{}", zsh_quoted(option.help),
          option.value.empty() ? "" : fmt::format(":{}:{}", zsh_quoted(option.value), action));
      out << fmt::format("    '{}--{}{}' \\\n", option.takes == Option::Takes::kOne ? "" : "*",
                         option.name, rest);
      if (option.letter != '\0') out << fmt::format("    '-{}{}' \\\n", option.letter, rest);
    }
    out << "    '*:input:_files' ;;\n";
  }
  out << "esac\n";
}

void write_fish(Buffer& out) {
  for (const Command& command : commands()) {
    out << fmt::format("complete -c gcconv -n __fish_use_subcommand -f -a {} -d '{}'\n",
                       command.name, backslashed(command.purpose, "'"));
    const std::unique_ptr<Invocation> invocation = command.invoke();
    for (const Option& option : invocation->options) {
      out << fmt::format("complete -c gcconv -n '__fish_seen_subcommand_from {}' -l {}",
                         command.name, option.name);
      if (option.letter != '\0') out << " -s " << option.letter;
      if (!option.value.empty()) {
        out << (option.choices.empty()
                    ? " -r"
                    : fmt::format(" -x -a '{}'", fmt::join(option.choices, " ")));
      }
      out << fmt::format(" -d '{}'\n", backslashed(option.help, "'"));
    }
  }
}

struct Generator {
  std::string_view name;
  void (*write)(Buffer&);
};
constexpr Generator kGenerators[] = {{"man", write_man_page},
                                     {"bash", write_bash},
                                     {"zsh", write_zsh},
                                     {"fish", write_fish},
                                     {"rules", write_rule_list},
                                     {"metrics", write_metric_page},
                                     {"commands", write_command_list}};

std::vector<std::string_view> generator_names() {
  std::vector<std::string_view> names;
  for (const Generator& generator : kGenerators) names.push_back(generator.name);
  return names;
}

struct GenerateSettings {
  void add_options(Options& options) {
    options.push_back({"for", "TARGET", "What to write", into(target), generator_names()});
  }

  std::optional<std::string> target;
};

Exit run_generate(const GenerateSettings& settings, const Context& context) {
  if (!settings.target)
    throw UsageError(fmt::format("generate needs --for {}", fmt::join(generator_names(), ", ")));
  std::ranges::find(kGenerators, *settings.target, &Generator::name)
      ->write(context.output.buffer());
  context.output.commit();
  return Exit::kDone;
}

}  // namespace

Command generate_command() {
  return {.name = "generate",
          .purpose = "Write the man page, shell completions, or a list for the manual",
          .operands = "--for TARGET",
          .description = "The packages install the man page and the completions already.",
          .examples = {{"source <(gcconv generate --for bash)",
                        "Complete commands and options in this shell"}},
          .invoke = invocation_of<GenerateSettings, run_generate>};
}

}  // namespace gcconv
