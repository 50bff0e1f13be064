"""How much Redraft reads. Each limit is far above real use, and is tested before costly work."""

from typing import NamedTuple

from redraft.errors import InputError
from redraft.messages import Message

_MB = 1_000_000


class Limit(NamedTuple):
    most: int
    code: str  # of the message that names the limit and the remedy

    def enforce(self, amount: int, name: str) -> None:
        if amount > self.most:
            raise self.error(name)

    def error(self, name: str) -> InputError:
        return InputError(Message(self.code, name=name, most=self.most, mb=self.most // _MB))


TEXT_SIZE = Limit(20 * _MB, "files.limit.text")
DOCUMENT_SIZE = Limit(200 * _MB, "files.limit.document")
TABLE_SIZE = Limit(2_000 * _MB, "files.limit.table")
WORD_EXPANSION = Limit(50 * _MB, "files.limit.unpacked_word")
WORKBOOK_EXPANSION = Limit(1_000 * _MB, "files.limit.unpacked_workbook")
CHECKS = Limit(5_000, "checks.error.too_many")
NESTING = Limit(200, "files.limit.nesting")
PDF_PAGES = Limit(5_000, "files.limit.pages")
# The most that a worksheet holds, header included.
ROWS = Limit(1_048_576, "files.limit.rows")
EVALUATION_ROWS = Limit(10_000, "files.limit.evaluation_rows")
COLUMNS = Limit(16_384, "files.limit.columns")
ROW_LENGTH = Limit(20_000_000, "files.limit.row_length")
