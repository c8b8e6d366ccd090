"""Types into real shells, presses Tab, and reads what the line has become."""

import os
import pty
import re
import select
import shutil
import subprocess
import unittest

from support import REPOSITORY, ProgramTest

# What is typed, and what Tab adds to it.
COMPLETED = [
    ("ren", "der"),
    ("--vers", "ion"),
    ("card", ".gltf"),
    ("card.gltf --wire", "frame"),
    ("render card", ".gltf"),
    ("render --two-sided card", ".gltf"),
    ("render card.gltf --mode hy", "brid"),
    ("render card.gltf --mode=hy", "brid"),
    ("render card.gltf --mode=path card", ".gltf"),
    ("render card.gltf --device cu", "da"),
    ("render card.gltf --env stu", "dio"),
    ("render card.gltf --env sk", "y.hdr"),
    ("render card.gltf -o sk", "y.hdr"),
    ("render card.gltf -o depth=sk", "y.hdr"),
    ("render card.gltf --pose two", "\\ words.json"),
    ("render card.gltf --spp card", ""),
    ("render card.gltf --turn", "table"),
    ("batch --turn", ""),
    ("batch --worke", ""),
    ("batch --layout nerfs", "tudio"),
    ("batch -o s", "hots/"),
    ("devices card", ""),
    ("completion z", "sh"),
]


def line_for(shell):
    manual = (REPOSITORY / "docs/commands.md").read_text().replace("\\|", "|")
    return re.search(rf"^\| {shell} \| .+ \| `(.+)` \|$", manual, re.MULTILINE)[1]


class Completion(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "shots").mkdir()
        for name in ("sky.hdr", "two words.json"):
            (self.folder / name).touch()
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder / "shots"), "TERM": "dumb"}

    def check_on_a_terminal(self, command, setup):
        terminal, theirs = pty.openpty()
        self.addCleanup(os.close, terminal)
        shell = subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            start_new_session=True,
        )
        os.close(theirs)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)

        def answer_to(keys):
            os.write(terminal, keys.encode())
            seen = ""
            while not (found := re.search(r"<<(.*)>>", seen)):
                self.assertTrue(select.select([terminal], [], [], 30)[0], seen)
                seen += os.read(terminal, 4096).decode()
            return found[1]

        answer_to(f"{setup}; show() {{ printf '<%s>\\n' \"<$*>\"; }}; show\n")
        for typed, added in COMPLETED:
            with self.subTest(typed):
                # Ctrl-A leads to the start of the line.
                line = answer_to(f"twinlight {typed}\t\x01show \n")
                self.assertEqual(line.rstrip("/"), f"twinlight {typed}{added}".replace("\\", "").rstrip("/"))

    def test_bash(self):
        self.check_on_a_terminal(["bash", "--norc", "-i"], line_for("bash"))

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh(self):
        self.check_on_a_terminal(
            ["zsh", "-fi"], f"bindkey -e; autoload compinit; compinit -Du; {line_for('zsh')}"
        )

    @unittest.skipUnless(shutil.which("fish"), "fish is not installed")
    def test_fish(self):
        for typed, added in COMPLETED:
            with self.subTest(typed):
                command = ["fish", "-Nc", f"{line_for('fish')}; complete -C 'twinlight {typed}'"]
                listing = subprocess.check_output(command, cwd=self.folder, env=self.environment, text=True)
                word = typed.split()[-1]
                # It also lists looser matches.
                offers = [line.split("\t")[0] for line in listing.splitlines() if line.startswith(word)]
                self.assertEqual(offers, [word + added.replace("\\", "")] if added else [])

    def test_bash_offers_the_options_of_the_help_and_no_others(self):
        for command in re.findall(r"^  (\w+)  ", self.run_program("--help").stdout, re.MULTILINE):
            with self.subTest(command):
                script = f"{line_for('bash')}; COMP_WORDS=(twinlight {command} --) COMP_CWORD=2"
                script += "; _twinlight twinlight --; echo ${COMPREPLY[*]}"
                offers = subprocess.check_output(["bash", "-c", script], text=True).split()
                help_text = self.run_program(f"{command} --help").stdout
                self.assertCountEqual(offers, re.findall(r"^  (?:-\w,)?(--[\w-]+)", help_text, re.MULTILINE))

    def test_another_shell_is_refused(self):
        self.assert_fails("completion csh", 2, "'csh'; expected bash, zsh or fish")
