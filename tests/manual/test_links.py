"""Every link within the repository leads to a file, and to a heading that it has."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from .pages import all_pages, anchors_of, links_of, name_of


def is_broken(page: Path, link: str) -> bool:
    parts = urlsplit(link)
    # rustdoc resolves the links to Rust's items.
    if parts.scheme or "::" in link:
        return False
    target = page.parent / parts.path if parts.path else page
    if not target.exists():
        return True
    return bool(parts.fragment) and unquote(parts.fragment) not in anchors_of(target)


def test_no_link_is_broken() -> None:
    links = [(page, link) for page in all_pages() for link in links_of(page)]
    broken = [f"{name_of(page)}: {link}" for page, link in links if is_broken(page, link)]
    assert links
    assert not broken, "\n".join(broken)
