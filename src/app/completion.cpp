#include "app/completion.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "core/error.h"

namespace twinlight {
namespace {

// What may be typed for a value.
struct Candidates {
  std::vector<std::string> words;
  bool has_files = false, has_folders = false;
};

// In a hint, small letters stand for themselves and capitals for a kind of value.
Candidates candidates_of(std::string_view hint) {
  Candidates found;
  for (const auto letters : std::views::split(hint, '|')) {
    const std::string part(letters.begin(), letters.end());
    if (part.front() >= 'a' && part.front() <= 'z') found.words.push_back(part.substr(0, part.find('[')));
    found.has_files |= part.ends_with("FILE");
    found.has_folders |= part == "DIR";
  }
  return found;
}

// The first sentence, on one line.
std::string gist_of(std::string help) {
  std::ranges::replace(help, '\n', ' ');
  help = help.substr(0, help.find(". "));
  if (help.ends_with('.')) help.pop_back();
  return help;
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) result += special.find(c) == special.npos ? std::string{c} : std::string{'\\', c};
  return result;
}

// Readline splits a word at its =, so the option may stand up to three words back: -o depth = FILE.
constexpr const char* kBashScript = R"bash(_twinlight() {{
  local word=$2 command=${{COMP_WORDS[1]}} at=$((COMP_CWORD - 1)) flags= words= paths=
  if [[ ${{COMP_WORDS[COMP_CWORD]}} != = && ${{COMP_WORDS[at]}} == = ]]; then
    at=$((at - 1))
  fi
  if [[ ${{COMP_WORDS[at + 1]}} == = && ${{COMP_WORDS[at]}} != -* ]]; then
    at=$((at - 1))
  fi
  [[ $command == *.* ]] && command=view
  ((COMP_CWORD == 1)) && command=

  case "$command ${{COMP_WORDS[at]}}" in
{}  esac
  if [[ $flags && $word == -* ]]; then
    words=$flags paths=
  fi

  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ $command && $paths == files && ${{#COMPREPLY[@]}} != 0 ]]; then
    compopt -o filenames
    mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$word")
  elif [[ $paths == files ]]; then
    compopt -o default
  elif [[ $paths == folders ]]; then
    compopt -o dirnames
  fi
}}
complete -F _twinlight twinlight
)bash";

std::string bash_settings(const Candidates& candidates) {
  return fmt::format("words='{}' paths={}", fmt::join(candidates.words, " "),
                     candidates.has_files     ? "files"
                     : candidates.has_folders ? "folders"
                                              : "");
}

std::string bash_cases(const std::string& command, const std::vector<OptionOutline>& options,
                       const Candidates& operands) {
  std::string cases;
  std::vector<std::string> flags;
  for (const OptionOutline& option : options) {
    flags.insert(flags.end(), option.flags.begin(), option.flags.end());
    if (!option.hint.empty())
      cases += fmt::format("    '{} {}') {} ;;\n", command, fmt::join(option.flags, "' | '" + command + " "),
                           bash_settings(candidates_of(option.hint)));
  }
  return cases + fmt::format("    '{} '*) {} flags='{}' ;;\n", command, bash_settings(operands),
                             fmt::join(flags, " "));
}

std::string bash_script(const ProgramOutline& program) {
  Candidates first = {.has_files = true};
  std::string cases;
  for (const CommandOutline& command : program.commands) {
    first.words.push_back(command.name);
    cases += bash_cases(command.name, command.options, candidates_of(command.operand_hint));
  }
  return fmt::format(kBashScript, cases + bash_cases("", program.options, first));
}

// It works both from a folder of fpath and when it is sourced.
constexpr const char* kZshScript = R"zsh(#compdef twinlight
_twinlight() {{
  if ((CURRENT == 2)); then
    local -a commands=({})
    if [[ $PREFIX == -* ]]; then
      _arguments{}
    else
      _describe command commands || _files
    fi
    return
  fi
  local command=$words[2]
  [[ $command == *.* ]] && command=view
  shift words
  ((CURRENT--))
  case $command in
{}  esac
}}
_twinlight_output() {{
  compset -P '[a-z_]##='
  _files
}}
if [[ $funcstack[1] == _twinlight ]]; then
  _twinlight "$@"
else
  compdef _twinlight twinlight
fi
)zsh";

std::string zsh_quoted(std::string_view text) {
  std::string result = "'";
  for (const char c : text) result += c == '\'' ? std::string("'\\''") : std::string{c};
  return result + "'";
}

std::string zsh_value(const std::string& hint) {
  const auto [words, has_files, has_folders] = candidates_of(hint);
  std::string action = has_files ? "_files" : has_folders ? "_files -/" : " ";
  if (hint.find('=') != std::string::npos) action = "_twinlight_output";
  if (!words.empty())
    action = fmt::format(fmt::runtime(has_files ? "{{compadd {}; _files}}" : "({})"), fmt::join(words, " "));
  return fmt::format(":{}:{}", with_backslashes(hint, ":"), action);
}

// Every option may be repeated.
std::string zsh_specs(const std::vector<OptionOutline>& options) {
  std::string specs;
  for (const auto& [flags, hint, help] : options)
    for (const std::string& flag : flags) {
      const char* joint = flag.starts_with("--") ? "=" : "+";
      specs += " \\\n        " + zsh_quoted(fmt::format("*{}{}[{}]{}", flag, hint.empty() ? "" : joint,
                                                        with_backslashes(gist_of(help), "[]:\\"),
                                                        hint.empty() ? "" : zsh_value(hint)));
    }
  return specs;
}

std::string zsh_script(const ProgramOutline& program) {
  std::string commands, cases;
  for (const auto& [name, help, operand_hint, options] : program.commands) {
    commands += "\n      " + zsh_quoted(name + ":" + gist_of(help));
    cases += fmt::format("    {})\n      _arguments {}{} ;;\n", name,
                         operand_hint.empty() ? "" : zsh_quoted("*" + zsh_value(operand_hint)),
                         zsh_specs(options));
  }
  return fmt::format(kZshScript, commands, zsh_specs(program.options), cases);
}

constexpr const char* kFishStart = R"fish(function __twinlight_runs
    set -l words (commandline -opc)
    string match -q '*.*' -- "$words[2]"; and set words[2] view
    test "$words[2]" = "$argv[1]"
end
complete -c twinlight -e
)fish";

std::string fish_quoted(std::string_view text) { return "'" + with_backslashes(text, "'\\") + "'"; }

std::string fish_value(std::string_view hint) {
  const auto [words, has_files, has_folders] = candidates_of(hint);
  if (has_folders) return " -f -a '(__fish_complete_directories)'";
  return (has_files ? " -F" : " -f") + (words.empty() ? "" : fmt::format(" -a '{}'", fmt::join(words, " ")));
}

std::string fish_start(std::string_view command) {
  return fmt::format("complete -c twinlight -n '__twinlight_runs {}'", command);
}

std::string fish_options(std::string_view command, const std::vector<OptionOutline>& options) {
  std::string lines;
  for (const auto& [flags, hint, help] : options) {
    lines += fish_start(command);
    for (const std::string& flag : flags)
      lines += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
    lines += (hint.empty() ? "" : " -r" + fish_value(hint)) + " -d " + fish_quoted(gist_of(help)) + "\n";
  }
  return lines;
}

std::string fish_script(const ProgramOutline& program) {
  std::string script = kFishStart + fish_options("", program.options);
  for (const auto& [name, help, operand_hint, options] : program.commands) {
    script += fmt::format("{} -a {} -d {}\n", fish_start(""), name, fish_quoted(gist_of(help)));
    // Files are its default, and to ask for them here would bring them to every option's value too.
    if (!candidates_of(operand_hint).has_files) script += fish_start(name) + fish_value(operand_hint) + "\n";
    script += fish_options(name, options);
  }
  return script;
}

}  // namespace

ExitCode run_completion(const std::string& shell, const ProgramOutline& program) {
  constexpr std::pair<std::string_view, std::string (*)(const ProgramOutline&)> kShells[] = {
      {"bash", bash_script}, {"zsh", zsh_script}, {"fish", fish_script}};
  for (const auto& [name, script] : kShells)
    if (name == shell) {
      fmt::print("{}", script(program));
      return ExitCode::done;
    }
  throw UsageError(fmt::format("there is no completion for '{}'; expected bash, zsh or fish", shell));
}

}  // namespace twinlight
