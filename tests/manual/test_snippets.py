"""The manual's shell snippets run as printed. `.ci/packages` runs those of the crates' READMEs."""

from pathlib import Path

import pytest

from .pages import REPOSITORY, Snippet, all_pages, name_of, snippets_of
from .shell import SnippetError, is_run, run_snippets

MANUAL = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
WITH_SNIPPETS = [page for page in MANUAL if any(map(is_run, snippets_of(page)))]


@pytest.mark.parametrize("page", WITH_SNIPPETS, ids=name_of)
def test_a_page_runs_as_printed(page: Path, tmp_path: Path) -> None:
    run_snippets(list(filter(is_run, snippets_of(page))), tmp_path)


def test_no_shell_snippet_escapes_under_another_name() -> None:
    languages = {snippet.language for page in all_pages() for snippet in snippets_of(page)}
    assert not languages & {"", "bash", "shell", "zsh"}


@pytest.mark.parametrize(
    ("language", "text", "complaint"),
    [
        ("sh", "ctree tree root missing.tree\ntrue\n", "failed: ctree tree root"),
        ("sh", "false | cat\n", "failed"),
        ("console", "$ echo invalid\nvalid…\n", "printed:\ninvalid"),
    ],
)
def test_a_wrong_snippet_fails(language: str, text: str, complaint: str, tmp_path: Path) -> None:
    with pytest.raises(SnippetError, match=complaint):
        run_snippets([Snippet(1, language, text, "")], tmp_path)
