"""Runs the commands that the manual shows, and follows its links."""

import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", "CHANGELOG.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text())


def inline_tokens(page):
    return [child for token in tokens(page) for child in token.children or []]


def command_blocks(page):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == "sh"]


def anchors(page):
    found = tokens(page)
    headings = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if command_blocks(page)])
def test_commands_work(page, shell, request):
    set_apart = ("# Needs",) if request.config.getoption("slow") else ("# Needs", "# Takes minutes")
    blocks = command_blocks(page)
    subprocess.run(["bash", "-n", "-c", "".join(blocks)], check=True)
    shell("".join(block for block in blocks if not block.startswith(set_apart)))


@pytest.mark.parametrize("page", PAGES)
def test_commands_that_cannot_run_here_use_real_options(page, checkout):
    known = re.findall(r"--[\w-]+", subprocess.check_output([checkout / "build/fvmg", "--help"], text=True))
    for block in command_blocks(page):
        for arguments in re.findall(r"(?:/fvmg|scripts/run| --) (.*)", block.replace("\\\n", "")):
            assert set(re.findall(r"--[\w-]+", arguments.partition("#")[0])) <= set(known)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for token in inline_tokens(page):
        link = token.attrs.get("href") or token.attrs.get("src")
        if link and "://" not in link:
            name, _, anchor = link.partition("#")
            target = (ROOT / page).parent / name if name else ROOT / page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", PAGES)
def test_source_files_that_are_named_exist(page):
    for token in inline_tokens(page):
        if token.type == "code_inline" and re.fullmatch(r"(src/\w+|include/fvmg)/\w+\.\w+", token.content):
            assert (ROOT / token.content).exists(), token.content
