"""A table with a person's headings and rounding, for the screen, a word processor and LaTeX."""

import html
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from core.monitor import Monitor

if TYPE_CHECKING:
    import pyarrow as pa

# A format for p-values, which are never written as 0.
P_VALUE = "p"
_ROWS_ON_A_PAGE = 40
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # After the end of a row, a bracket or a star would be taken for its argument.
    | {"[": "{[}", "*": "{*}", "−": "$-$", "–": "--", "\n": " ", "\r": " "}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
)


def written(value: object, form: str = "") -> str:
    """Write a cell. A number with no format gets about four digits."""
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if math.isnan(value):
        return ""
    if form == P_VALUE:
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    return format(value, form or (".1f" if abs(value) >= 100 else "z.3f"))


def holds_numbers(name: str, cells: "pa.ChunkedArray", formats: Mapping[str, str]) -> bool:
    """Say whether a column is set as numbers are. One of ranges is among the formats to say so."""
    return name in formats or "string" not in str(cells.type)


@dataclass(frozen=True, eq=False)
class Readable:
    title: str
    table: "pa.Table"
    # Of some columns' numbers.
    formats: Mapping[str, str] = field(default_factory=dict)
    # How many of its first columns must stay in view.
    leading: int = 0

    def as_text(self, monitor: Monitor) -> str:
        """Return it with tabs between the cells, safe to paste into a spreadsheet."""
        return "".join("\t".join(" ".join(c.split()) for c in row) + "\n" for row in self._rows(monitor, guard=True))

    def as_html(self, monitor: Monitor) -> str:
        """Return it as word processors take a table from the clipboard."""
        sides = ["right" if is_number else "left" for is_number in self._are_numbers]
        lines = []
        for i, row in enumerate(self._rows(monitor, guard=True)):
            tag, rule = ("td", "") if i else ("th", "border-top:1pt solid;border-bottom:1pt solid;")
            rule = "border-bottom:1pt solid;" if i == len(self.table) else rule
            cells = (
                f'<{tag} align="{side}" style="{rule}padding:1pt 6pt">{html.escape(cell)}</{tag}>'
                for side, cell in zip(sides, row, strict=True)
            )
            lines.append(f"<tr>{''.join(cells)}</tr>")
        return f'<meta charset="utf-8"><table style="border-collapse:collapse">{"".join(lines)}</table>'

    def as_latex(self, monitor: Monitor) -> str:
        """Return it as a floating table, or as one that runs over several pages."""
        are_numbers = self._are_numbers
        head, *body = (
            " & ".join(
                (cell.replace("-", "−") if is_number and i else cell).translate(_LATEX)
                for cell, is_number in zip(row, are_numbers, strict=True)
            )
            + r" \\"
            for i, row in enumerate(self._rows(monitor))
        )
        sides = "".join("r" if is_number else "l" for is_number in are_numbers)
        caption, top = rf"\caption{{{self.title.translate(_LATEX)}}}", [r"\toprule", head, r"\midrule"]
        if len(body) > _ROWS_ON_A_PAGE:
            start = [rf"\begin{{longtable}}{{{sides}}}", caption + r" \\", *top, r"\endfirsthead", *top, r"\endhead"]
            end = [r"\end{longtable}"]
        else:
            start = [r"\begin{table}", r"\centering", caption, rf"\begin{{tabular}}{{{sides}}}", *top]
            end = [r"\end{tabular}", r"\end{table}"]
        needs = r"% Needs \usepackage{booktabs,longtable}. IPA needs XeLaTeX or LuaLaTeX, and a font that has it."
        return "\n".join([needs, *start, *body, r"\bottomrule", *end, ""])

    @property
    def _are_numbers(self) -> list[bool]:
        return [
            holds_numbers(name, cells, self.formats)
            for name, cells in zip(self.table.column_names, self.table.columns, strict=True)
        ]

    def _rows(self, monitor: Monitor, guard: bool = False) -> Iterator[list[str]]:
        """Yield the headings and then each row. `guard` keeps a spreadsheet from running users' text."""
        import pyarrow as pa

        from core.data.formula_guard import guarded

        names, done = self.table.column_names, 0
        yield guarded(pa.array(names, pa.string())).to_pylist() if guard else names
        for batch in self.table.to_batches(500):
            monitor.progress(done / len(self.table), "Writing the table")
            columns = []
            for name, cells, is_number in zip(names, batch.columns, self._are_numbers, strict=True):
                values = (guarded(cells) if guard and not is_number else cells).to_pylist()
                columns.append([written(value, self.formats.get(name, "")) for value in values])
            yield from map(list, zip(*columns, strict=True))
            done += len(batch)
