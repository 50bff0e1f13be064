"""How much Redraft reads. Each limit is far above real use, and is tested before costly work."""

from typing import NamedTuple

from redraft.errors import InputError

_MB = 1_000_000


class Limit(NamedTuple):
    most: int
    unit: str
    remedy: str

    def __str__(self) -> str:
        amount = self.most // _MB if self.unit.startswith("MB") else self.most
        return f"{amount:,} {self.unit}"

    def enforce(self, amount: int, name: str) -> None:
        if amount > self.most:
            raise self.error(name)

    def error(self, name: str) -> InputError:
        return InputError(f"{name} is over the limit of {self}. {self.remedy}")


_SPLIT = "Split it into smaller files."

TEXT_SIZE = Limit(20 * _MB, "MB for text, Markdown or HTML", _SPLIT)
DOCUMENT_SIZE = Limit(200 * _MB, "MB for a Word or PDF file", "Save it without its pictures.")
TABLE_SIZE = Limit(2_000 * _MB, "MB for a table", _SPLIT)
WORD_EXPANSION = Limit(50 * _MB, "MB of unpacked text and markup for a Word file", _SPLIT)
WORKBOOK_EXPANSION = Limit(1_000 * _MB, "MB unpacked for a workbook", "Save it as CSV.")
NESTING = Limit(200, "levels of nesting", "Flatten it, or save it as plain text.")
PDF_PAGES = Limit(5_000, "pages", "Keep only the pages that matter.")
# The most that a worksheet holds, header included.
ROWS = Limit(1_048_576, "rows", _SPLIT)
EVALUATION_ROWS = Limit(10_000, "rows for an evaluation", "Evaluate a sample of them.")
COLUMNS = Limit(16_384, "columns", "Remove the columns that are not needed.")
ROW_LENGTH = Limit(20_000_000, "characters in a row", "Look for a quote that is never closed.")
