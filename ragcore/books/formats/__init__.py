"""One module a file format. A text format has `parse(text)`, a binary one `read(path)`; both return a Document."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from msgspec.structs import replace

from ...errors import UnreadableError
from ...limits import BOOK_CHARS, FILE_BYTES, MB
from ...text import squeeze
from ..filenames import readable_name
from ..model import Document
from .decoding import decode

# Suffix to module, imported only when such a file turns up.
TEXT_FORMATS = {
    ".txt": "plain",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".csv": "spreadsheet",
    ".tsv": "spreadsheet",
    ".json": "json_records",
    ".jsonl": "json_records",
}
# An old .doc is listed so that it is refused with advice, not passed over in silence.
BINARY_FORMATS = {".epub": "epub", ".docx": "word", ".doc": "word", ".pdf": "pdf", ".xlsx": "spreadsheet"}
SUFFIXES = TEXT_FORMATS.keys() | BINARY_FORMATS.keys()
# Books and tables that cannot be read, each with what to save it as.
OTHER_FORMATS = dict.fromkeys((".rtf", ".chm", ".mobi", ".azw3", ".djvu", ".caj", ".odt", ".wps"), "txt、docx 或 EPUB")
OTHER_FORMATS |= dict.fromkeys((".xls", ".ods", ".et"), "xlsx 或 CSV")

_TOO_LONG = f"超过每部书 {BOOK_CHARS:,} 字的上限，请拆分后再导入"


def parser(name: str) -> Callable[[str], Document]:
    parse: Callable[[str], Document] = import_module(f".{name}", __name__).parse
    return parse


def read_document(path: Path, encoding: str | None = None, sequels: Sequence[Path] = ()) -> Document:
    """Raises UnreadableError or OSError. `encoding`, and the `sequels` of a book in many files, are for text alone."""
    if better := OTHER_FORMATS.get(suffix := path.suffix.lower()):
        raise UnreadableError(f"不支持 {suffix} 格式，请先转换为 {better}")
    size = sum(part.stat().st_size for part in (path, *sequels))
    if size > FILE_BYTES:
        raise UnreadableError(f"文件超过 {FILE_BYTES // MB} MB 的上限，请拆分后再导入")
    if not size:
        raise UnreadableError("文件是空的，没有文字")
    try:
        document = _read(path, encoding, sequels)
    except (UnreadableError, OSError):
        raise
    except MemoryError as error:
        raise UnreadableError("内存不足，读不完这个文件；请拆分后再导入") from error
    except Exception as error:
        # The parsing libraries have no common error for a damaged file.
        detail = squeeze(f"{type(error).__name__}: {error}")[:120]
        raise UnreadableError(f"文件已损坏，或内容与扩展名不符（{detail}）") from error
    if not document.paragraphs:
        raise UnreadableError("文件里没有文字")
    if sum(len(paragraph.text) for paragraph in document.paragraphs) > BOOK_CHARS:
        raise UnreadableError(_TOO_LONG)
    if document.collection:
        return document
    from .formula_notes import gathered

    return replace(document, paragraphs=gathered(document.paragraphs, document.title or readable_name(path.stem)))


def _read(path: Path, encoding: str | None, sequels: Sequence[Path]) -> Document:
    suffix = path.suffix.lower()
    if suffix in BINARY_FORMATS:
        document: Document = import_module(f".{BINARY_FORMATS[suffix]}", __name__).read(path)
        return document
    name, doubts = TEXT_FORMATS.get(suffix, "plain"), list[str]()
    text = "\n".join(decode(part.read_bytes(), encoding, doubts) for part in (path, *sequels))
    # Spares the parsing where white space cannot account for the excess. Markup can.
    if name == "plain" and len(text) > 2 * BOOK_CHARS:
        raise UnreadableError(_TOO_LONG)
    document = parser(name)(text)
    return replace(document, doubts=[*doubts, *document.doubts])
