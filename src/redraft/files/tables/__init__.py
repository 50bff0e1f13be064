"""Tables in and out: CSV, TSV, xlsx and JSON Lines."""

from redraft.files.tables.reading import read_table
from redraft.files.tables.table import Row, Table, column_key
from redraft.files.tables.writing import ensure_table_path, write_table

__all__ = ["Row", "Table", "column_key", "ensure_table_path", "read_table", "write_table"]
