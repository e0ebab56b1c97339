"""Runs a page's snippets in one shell, as a reader would type them.

Every command of an `sh` block must succeed. In a `console` block, commands follow `$ `, and each
must print the lines below it, where `…` stands for any text.

The comment `<!-- in the clone -->` above an `sh` block gives it a shell of its own, in the root of
the clone. The comment `<!-- not run: why -->` leaves a block out.
"""

import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .pages import REPOSITORY, Snippet, repository_files

SECONDS_FOR_A_PAGE = 1200

# A real release build would take minutes longer, and would run the same commands.
QUICK_RELEASE_PROFILE = """
[profile.release]
lto = "off"
opt-level = 0
package.pasta_curves.opt-level = 1
package.prime_lanes.opt-level = 1
package.halo2_arith.opt-level = 1
"""


class SnippetError(Exception):
    """A command failed, or did not print what its page shows."""


@dataclass(frozen=True)
class Shown:
    """A command of a `console` block, and the output that the page shows for it."""

    command: str
    output: str

    def check(self, printed: str) -> None:
        pattern = ".*".join(re.escape(part) for part in self.output.strip().split("…"))
        if not re.fullmatch(pattern, printed.strip(), re.DOTALL):
            raise SnippetError(f"$ {self.command}\nshown:\n{self.output}\nprinted:\n{printed}")


def is_run(snippet: Snippet) -> bool:
    return snippet.language in ("sh", "console") and not snippet.comment.startswith("not run: ")


def run_snippets(snippets: list[Snippet], scratch: Path) -> None:
    """Runs them in an empty folder, for a user who has `ctree`, a clone and an SSH key."""
    clone, empty, outputs = scratch / "clone", scratch / "empty", scratch / "outputs"
    empty.mkdir()
    outputs.mkdir()
    if any(snippet.comment == "in the clone" for snippet in snippets):
        copy_repository(clone)

    script = ["set -eo pipefail", """trap 'echo "failed: $BASH_COMMAND"' ERR"""]
    shown: list[Shown] = []
    for snippet in snippets:
        script.append(f"echo '--- the block at line {snippet.line}'")
        if snippet.comment == "in the clone":
            script.append(f"(cd {shlex.quote(str(clone))}\n{snippet.text})")
            continue
        if snippet.language == "sh":
            script.append(snippet.text)
            continue
        for step in re.split(r"^\$ ", snippet.text, flags=re.MULTILINE)[1:]:
            command, _, output = step.partition("\n")
            file = shlex.quote(str(outputs / str(len(shown))))
            script.append(f"{{ {command}\n}} >{file} 2>&1 || true")
            shown.append(Shown(command, output))

    run_script("\n".join(script), empty, new_user(scratch), scratch / "log")
    for number, expected in enumerate(shown):
        expected.check((outputs / str(number)).read_text(encoding="utf-8"))


def copy_repository(clone: Path) -> None:
    for file in repository_files():
        copy = clone / file.relative_to(REPOSITORY)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, copy)
    (clone.parent / ".cargo").mkdir()
    (clone.parent / ".cargo/config.toml").write_text(QUICK_RELEASE_PROFILE)


def new_user(scratch: Path) -> dict[str, str]:
    """Makes a home folder, and gives the environment of its owner."""
    home = scratch / "home"
    (home / ".ssh").mkdir(parents=True)
    key = str(home / ".ssh/id_ed25519")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)

    # What a page installs comes before the build that is under test.
    built = Path(os.environ.get("CTREE", REPOSITORY / "target/debug/ctree")).resolve(strict=True)
    path = [str(home / "bin"), str(built.parent), os.environ["PATH"]]
    toolchain = {
        "CARGO_HOME": str(Path.home() / ".cargo"),
        "RUSTUP_HOME": str(Path.home() / ".rustup"),
    }
    own = {
        "HOME": str(home),
        "TMPDIR": str(home),
        "PATH": os.pathsep.join(path),
        "CARGO_INSTALL_ROOT": str(home),
        "CARGO_TARGET_DIR": str(REPOSITORY / "target/manual"),
    }
    return toolchain | dict(os.environ) | own


def run_script(script: str, folder: Path, environment: dict[str, str], log: Path) -> None:
    with log.open("wb") as output:
        shell = subprocess.Popen(
            ["bash", "-c", script],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        status = shell.wait(SECONDS_FOR_A_PAGE)
    finally:
        # A page that fails may leave its server running.
        with contextlib.suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    if status != 0:
        raise SnippetError(log.read_text(encoding="utf-8", errors="replace"))
