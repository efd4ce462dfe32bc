"""Runs the manual's commands, a page at a time, in an empty folder.

Blocks fenced as `sh` or `python` run. Slow or interactive ones are fenced as `console` or `py`.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S))


RUNNABLE = [page for page in PAGES if blocks(page, "sh") or blocks(page, "python")]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_commands_run(trompe, tmp_path, page):
    directories = [trompe.path.parent, Path(sys.executable).parent, os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(map(str, directories))}
    for command in [
        ["bash", "-euo", "pipefail", "-c", blocks(page, "sh")],
        [sys.executable, "-c", blocks(page, "python")],
    ]:
        result = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
