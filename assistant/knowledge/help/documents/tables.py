"""Tables as Markdown, each cell under its own column."""

from collections.abc import Iterable
from dataclasses import dataclass

from assistant.knowledge.help import limits
from assistant.knowledge.help.documents.drafts import too_long


@dataclass(frozen=True, eq=False)
class Cell:
    text: str = ""
    rows: int = 1
    columns: int = 1


def table(rows: list[list[Cell]], header_rows: int) -> str:
    grid = _grid(rows)
    width = max(map(len, grid), default=0)
    if width * len(grid) > limits.BODY_CHARACTERS:
        raise too_long()
    lines = [[row.get(column) or Cell() for column in range(width)] for row in grid]
    head, body = lines[:header_rows], lines[header_rows:]
    names = [" ".join(dict.fromkeys(row[column].text for row in head)).strip() for column in range(width)]
    texts = (_texts(row, repeats=bool(head) and row[0] is not row[-1]) for row in body if row)
    return "\n".join(map(_line, [names, ["---"] * width, *texts])) if width else ""


def _grid(rows: list[list[Cell]]) -> list[dict[int, Cell]]:
    """A cell stands in each place that it spans."""
    grid, characters = [dict[int, Cell]() for _row in rows], 0
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while column in grid[number]:
                column += 1
            for spanned in grid[number : number + cell.rows]:
                spanned.update(dict.fromkeys(range(column, column + cell.columns), cell))
                characters += (len(cell.text) + 1) * cell.columns
            if characters > 5 * limits.BODY_CHARACTERS:
                raise too_long()
    return [{column: row.get(column) or Cell() for column in range(max(row) + 1)} for row in grid if row]


def _texts(row: list[Cell], *, repeats: bool) -> list[str]:
    """A wide cell is said under each column's name, or once if the names have no bearing on it."""
    return [cell.text if repeats or not n or cell is not row[n - 1] else "" for n, cell in enumerate(row)]


def _line(texts: Iterable[str]) -> str:
    return "| " + " | ".join(" ".join(text.split()).replace("|", r"\|") for text in texts) + " |"
