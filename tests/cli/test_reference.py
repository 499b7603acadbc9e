"""The reference pages in docs/ are the ones that the program prints."""
import re


def pages_in(root):
    return [*sorted((root / "docs" / "reference").glob("*.md")), root / "docs" / "limits.md"]


def test_pages_are_current(heatsoak, root):
    for page in pages_in(root):
        assert page.read_text() == heatsoak("reference", page.stem).stdout, f"{page.name} is stale: run tools/reference"


def test_every_page_on_offer_is_in_the_docs(heatsoak, root):
    offered = re.search(r"settings(, \w+)* or \w+", heatsoak.refusal("reference", "everything")).group()
    assert set(re.split(", | or ", offered)) == {page.stem for page in pages_in(root)}


def test_settings_tables_are_well_formed(heatsoak):
    rows = [line for line in heatsoak("reference").stdout.splitlines() if line.startswith("|")]
    assert any(row.startswith("| `efficiency` |") for row in rows)
    for row in rows:
        if row.startswith("| Key |"):
            bars = row.count("|")
        assert len(re.findall(r"(?<!\\)\|", row)) == bars, row
    assert any("`transfer_gap`" in row and "| `0 s` (assumed) | `100 ms` (assumed) |" in row for row in rows)
