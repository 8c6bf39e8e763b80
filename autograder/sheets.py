"""Parses CSV and Excel tables, and rewrites one column of a CSV file without changing any other byte."""

import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from autograder.errors import UserError
from autograder.files import MAX_FILE_BYTES, MB, encoding_of

_DELIMITERS = ",;\t|"
_MAX_ROWS, _MAX_COLUMNS = 100_000, 2_000
# Cyrillic, Hebrew, Arabic, Chinese and Korean, whose words are wholly outside ASCII. A table without such a word is
# not offered them, since no detector can tell them from one accent in Windows-1252.
_OTHER_SCRIPTS = ["cp1251", "cp1255", "cp1256", "gb18030", "cp949"]
_WORD_OUTSIDE_ASCII = re.compile(rb"(?<![A-Za-z\x81-\xff])[\x81-\xff]{3,}(?![A-Za-z\x81-\xff])")


@dataclass
class Sheet:
    """A table's rows. For a CSV file, `spans` holds the start and end of each cell in `text`."""

    name: str
    rows: list[list[str]]
    text: str = ""
    encoding: str = ""
    delimiter: str = ""
    spans: list[list[tuple[int, int]]] = field(default_factory=list)

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else ""

    def with_column(self, column: int, values: dict[int, str]) -> bytes:
        """Returns the file's bytes with `values`, keyed by row, written into the column."""
        parts, position = [], 0
        for row, value in sorted(values.items()):
            spans = self.spans[row]
            start, end = spans[column] if column < len(spans) else (spans[-1][1], spans[-1][1])
            is_quoted = self.text[start:end].lstrip().startswith('"') or self.delimiter in value
            padding = self.delimiter * (column + 1 - len(spans))
            parts += [self.text[position:start], padding, f'"{value}"' if is_quoted else value]
            position = end
        return "".join([*parts, self.text[position:]]).encode(self.encoding)


def read_sheet(path: Path) -> Sheet:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than the limit of {MAX_FILE_BYTES // MB} MB.")
    try:
        return parse_sheet(str(path), path.read_bytes())
    except PermissionError:
        raise UserError(f"{path} may not be read. If Excel has it open, close it there, and try again.") from None


def parse_sheet(name: str, data: bytes) -> Sheet:
    """Returns the table in a CSV or .xlsx file. Raises UserError, which quotes `name`, for anything else."""
    if data.startswith(b"PK\x03\x04"):
        return Sheet(name, _excel_rows(name, data))
    encoding = encoding_of(data, also=_OTHER_SCRIPTS if _WORD_OUTSIDE_ASCII.search(data) else [])
    if data.startswith(b"%PDF") or "\0" in data.decode(encoding, "replace"):
        raise UserError(f"{name} is not a text table. Save it as CSV or as .xlsx.")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        raise UserError(f"{name} is cut off or damaged: it is not valid {encoding}.") from None
    sheet = max((_split(Sheet(name, [], text, encoding, delimiter)) for delimiter in _DELIMITERS), key=_regularity)
    for number, spans in enumerate(sheet.spans, 1):
        if any(text[start:end].lstrip().startswith('"') and text[start:end].count('"') % 2 for start, end in spans):
            raise UserError(f"{name}, row {number}: a quotation mark is never closed. The file may be cut off.")
    return sheet


def _split(sheet: Sheet) -> Sheet:
    delimiter = re.escape(sheet.delimiter)
    pattern = re.compile(rf'( *"((?:[^"]|"")*+)" *|[^{delimiter}\r\n]*)({delimiter}|\r\n|\r|\n|\Z)')
    is_new_row = True
    for match in pattern.finditer(sheet.text, sheet.text.startswith("\ufeff")):
        if is_new_row:
            sheet.rows.append([])
            sheet.spans.append([])
        sheet.rows[-1].append(_tidy(match[1] if match[2] is None else match[2].replace('""', '"')))
        sheet.spans[-1].append(match.span(1))
        is_new_row = match[3] != sheet.delimiter
        if not match[3]:
            break
    return sheet


def _tidy(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split())))


def _regularity(sheet: Sheet) -> tuple[int, int]:
    """Scores a delimiter: returns how many rows share the commonest width above 1, and that width."""
    widths = [len(row) for row in sheet.rows[:200] if len(row) > 1]
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


def _excel_rows(name: str, data: bytes) -> list[list[str]]:
    import openpyxl

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > 4 * MAX_FILE_BYTES:
            raise ValueError("it unpacks to too much")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for page in book.worksheets:
                page.reset_dimensions()
                rows = [
                    list(map(_excel_text, row[:_MAX_COLUMNS]))
                    for row, _ in zip(page.values, range(_MAX_ROWS), strict=False)
                ]
                if any(map(any, rows)):
                    return rows
    except Exception as error:
        raise UserError(f"{name} cannot be read as an Excel workbook ({error}). Save it as CSV.") from None
    return []


def _excel_text(value: object) -> str:
    return "" if value is None else _tidy(str(int(value) if isinstance(value, float) and value.is_integer() else value))
