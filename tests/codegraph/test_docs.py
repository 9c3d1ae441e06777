from pathlib import Path

import pytest

from loam_tui.codegraph import sources

MANUAL = (Path(__file__).parents[2] / "docs" / "upkeep.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["EXTENSIONS", "EXCLUDED_FOLDERS", "EXCLUDED_OUTSIDE_SRC", "EXCLUDED_NAMES"])
def test_the_manual_lists_the_files_that_get_pages(name):
    assert f"| `{getattr(sources, name)}` |" in MANUAL
