"""Every command in the manual runs, and prints what the manual says that it prints."""

import re
import sys

import pytest

from tests.docs.pages import PAGES, ROOT, blocks_of, name_of, prose_of
from tests.docs.stand_ins import STAND_INS, shell_functions

RUN = {"sh", "python", "c"}
NOT_RUN = {"output", "text", "yaml", "json", "csv", "cmake"}
PROGRAMS = "|".join(
    [
        *STAND_INS,
        "carom|carom-mpi|python3|pytest|cc|gcc|clang|ctest|git|npm|node|apt-get|export|source|cd|ls|cat|(?:ba)?sh",
    ]
)
COMMAND = re.compile(rf"^ *(?:\$ |#!|import |(?:\w+=\S+ )*(?:\S*/)?(?:{PROGRAMS}) [^ =]).*", re.M)
# Any other program gives itself away by its path, or by a flag as its first argument.
OTHER_COMMAND = re.compile(
    r"(?:\w+=\S+ )*(?:(?:\.|\.ci|bench|build[\w-]*|examples|fuzz|lab|tests|tools)/\S+ |[a-z][\w-]* --?[a-z])"
)
# It lacks a real scene or file, so it names a command and is not one: `carom resume FILE --set KEY=VALUE`.
FORM = re.compile(r"carom(?:-mpi)? ([a-z]+)((?: --[a-z-]+| [A-Z=]+)*)")
PYTHON_CALL = re.compile(r"""(?:import |from \w+ import |carom\.[\w.]+\([^)]*(?:["'\d]|=\w))""")
SAVED_AS = re.compile(r"Save this\s+as `(\w+\.py)`.*?```python\n(.*?)```", re.S)
IN_SHELL = {"zsh": ["zsh", "-fec", "autoload compinit; compinit -Du; eval $0"], "fish": ["fish", "-Nc"]}
NEEDS_LAB = re.compile(r"^[^#\n]*\bcarom[ .]lab\b.*$", re.M)
END_OF_BLOCK = "\f"


def spans_of(markdown):
    """The code in sentences and tables, once each."""
    spans = re.findall(r"`([^`]+)`", prose_of(markdown))
    return list(dict.fromkeys(span.replace("\n", " ").replace("\\|", "|") for span in spans))


def inline_commands(markdown):
    return [span for span in spans_of(markdown) if COMMAND.match(span) or OTHER_COMMAND.match(span)]


def hidden_commands(markdown):
    """The commands that no test would run, and the blocks in which one could hide."""
    blocks = blocks_of(markdown)
    return [
        *(f"```{block.language}" for block in blocks if block.language not in RUN | NOT_RUN),
        *(line for block in blocks if block.language in NOT_RUN for line in COMMAND.findall(block.text)),
        *re.findall(r"^[ >]*(?:```|~~~).*|(?<=\n\n) {4}.*", prose_of(markdown), re.M),
        *filter(PYTHON_CALL.match, spans_of(markdown)),
    ]


def quotes(quoted, printed):
    """Whether those are consecutive whole lines of what was printed. A line of `...` stands for any others."""
    lines = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + r" *\n" for line in quoted.splitlines()]
    return re.search("^" + "".join(lines), printed, re.M) is not None


class Reader:
    """Follows a page, in a scratch folder that looks like the checkout."""

    def __init__(self, execute, run_c, folder, build):
        self.execute, self.run_c, self.folder = execute, run_c, folder
        for name in ["bench", "docs", "examples", "python", "scenes", "tests"]:
            (folder / name).symlink_to(ROOT / name)
        (folder / "build").symlink_to(build)
        (folder / ".stand-ins").write_text(shell_functions())

    def without_missing_lab(self, code):
        """Leaves out the lines that need the lab, if this build has none."""
        if NEEDS_LAB.search(code) and "make lab" in self.execute("sh", "-c", "carom lab --output .html 2>&1 || true"):
            return NEEDS_LAB.sub("", code)
        return code

    def sh(self, code):
        script = "exec 2>&1\n" + self.without_missing_lab(code)
        return self.execute("bash", "-euo", "pipefail", "-c", script, BASH_ENV=str(self.folder / ".stand-ins"))

    def c(self, code):
        (self.folder / "example.c").write_text(code)
        return self.run_c("example.c")

    def python(self, codes):
        script = self.without_missing_lab(f"\nprint(end={END_OF_BLOCK!r})\n".join(codes))
        return self.execute(sys.executable, "-W", "error::UserWarning", "-c", script).split(END_OF_BLOCK)

    def inline(self, command):
        if form := FORM.fullmatch(command):
            verb, arguments = form.groups()
            helped = self.execute("carom", verb, "--help").split()
            assert all(word in helped for word in arguments.split() if word.startswith("--")), command
        elif completion := re.search(r"carom completion (zsh|fish)", command):
            self.execute(*IN_SHELL[completion[1]], command)
        elif example := re.fullmatch(r"python3 (examples/\w+\.py)", command):
            # Each takes seconds, so it is run only there.
            assert f'ROOT / "{example[1]}"' in (ROOT / "tests/python/test_examples.py").read_text()
        else:
            self.sh(command)

    def follow(self, blocks):
        """Gives what each block printed, by its place. The Python blocks are one script, which runs last."""
        runners = {"sh": self.sh, "c": self.c}
        printed = {k: runners[language](code) for k, (language, code) in enumerate(blocks) if language in runners}
        if script := {k: code for k, (language, code) in enumerate(blocks) if language == "python"}:
            printed.update(zip(script, self.python(script.values()), strict=True))
        return printed


@pytest.fixture
def reader(execute, run_c, tmp_path, user_environment):
    return Reader(execute, run_c, tmp_path, user_environment["LIBRARY_PATH"])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_page_runs_and_prints_what_it_quotes(page, reader):
    markdown = page.read_text()
    blocks = blocks_of(markdown)
    printed = reader.follow(blocks)
    for place, (language, quoted) in enumerate(blocks):
        if language == "output":
            latest = printed[max(k for k in printed if k < place)]
            assert quotes(quoted, latest), f"The page has:\n{quoted}\nThe block above it printed:\n{latest}"
    for name, script in SAVED_AS.findall(markdown):
        (reader.folder / name).write_text(script)
    for command in inline_commands(markdown):
        reader.inline(command)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_command_hides_in_a_block_that_is_not_run(page):
    assert not hidden_commands(page.read_text())


@pytest.mark.parametrize(
    "markdown",
    [
        "```text\nmake bench\n```",
        "```text\nA=1 build/carom run board\n```",
        "```output\n$ ls\n```",
        "```bash\nls\n```",
        "```\nls\n```",
        "- Then:\n  ```sh\n  ls\n  ```",
        "Then:\n\n    ls\n",
        'Call `carom.run("board")`.',
        "Call `carom.run(scene, trust=True)`.",
    ],
)
def test_a_hidden_command_is_found(markdown):
    assert hidden_commands(markdown)


@pytest.mark.parametrize(
    "command",
    ["make dmeo", "make bench BENHC=events", "make bench BENCH=evnets", "make ordinary SEEDS=x", "pip install .[plto]"],
)
def test_a_stand_in_refuses_a_wrong_command(command, reader):
    with pytest.raises(AssertionError):
        reader.sh(command)


@pytest.mark.parametrize(
    "markdown",
    [
        "Try `carom run three-crats`.",
        "Try `carom run\nthree-carts --expalin`.",
        "| To check | `carom check SCENE --jsno` |",
        "Use `carom rnu`.",
        "Use `make dmeo`.",
        "Use `tools/catalogue --updtae`.",
        "Use `tools/absent scene`.",
        "Use `absent-program --flag`.",
    ],
)
def test_a_wrong_command_in_a_sentence_fails(markdown, reader):
    (command,) = inline_commands(markdown)
    with pytest.raises(AssertionError):
        reader.inline(command)


def test_a_quotation_must_be_whole_lines_in_order():
    printed = "one\ntwo\nthree\n"
    assert quotes("two\nthree\n", printed) and quotes("one\n...\nthree\n", printed)
    assert not any(quotes(quoted, printed) for quoted in ["one\nthree\n", "two\n...\none\n", "tw\n", "wo\n"])
