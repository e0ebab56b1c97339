"""Reads the repository's Markdown pages."""

import re
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Snippet:
    """A fenced block, and the HTML comment just above it."""

    line: int
    language: str
    text: str
    comment: str


def repository_files() -> list[Path]:
    """The files that a clone of the next commit would have."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=REPOSITORY, text=True).split("\0")
    return [REPOSITORY / name for name in names if (REPOSITORY / name).is_file()]


def all_pages() -> list[Path]:
    return [file for file in repository_files() if file.suffix == ".md"]


def name_of(page: Path) -> str:
    return str(page.relative_to(REPOSITORY))


def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def snippets_of(page: Path) -> list[Snippet]:
    tokens = tokens_of(page)
    snippets = []
    for above, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "fence" and token.map:
            comment = above.content if above and above.type == "html_block" else ""
            comment = comment.strip().removeprefix("<!--").removesuffix("-->").strip()
            snippets.append(Snippet(token.map[0] + 1, token.info, token.content, comment))
    return snippets


def links_of(page: Path) -> list[str]:
    inline = [child for token in tokens_of(page) for child in token.children or []]
    targets = [token.attrGet("href") or token.attrGet("src") for token in inline]
    return [str(target) for target in targets if target]


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives the page's headings."""
    tokens = tokens_of(page)
    pairs = pairwise(tokens)
    headings = [text.content for opening, text in pairs if opening.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
