"""EPUB 2 and 3, in the order of the spine."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from lxml import etree

from ...errors import UnreadableError
from ...text import key, squeeze
from ..model import Document
from .archive import open_archive, parse_xml
from .blocks import PICTURE, UNMARKED, Block
from .captions import stated
from .decoding import decode
from .html import Page, read_page
from .html_inline import Shared, resolve
from .outline import build


def read(path: Path) -> Document:
    with open_archive(path) as archive:
        base = parse_xml(archive.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].attrib["full-path"]
        package = parse_xml(archive.read(base))
        names = _spine(package, base)
        if _encrypted(archive).intersection(names):
            raise UnreadableError("这本 EPUB 有 DRM 加密保护，无法读取；请换用没有 DRM 的版本")
        members, shared, doubts = set(archive.namelist()), Shared(), list[str]()
        for sheet in (name for name in members if name.lower().endswith(".css")):
            shared.styles.add(archive.read(sheet).decode(errors="replace"))
        pages = {name: read_page(decode(archive.read(name)), shared, name) for name in names if name in members}
        if missing := [name for name in names if name not in members]:
            doubts.append(f"缺少 {len(missing)} 个章节文件，其余照常导入：{'、'.join(missing[:10])}")
        labels = _labels(archive, package, base)
    title = squeeze(package.findtext(".//{*}title") or "")
    author = "、".join(filter(None, (creator.text for creator in package.iterfind(".//{*}creator"))))
    chapters = {name: page for name, page in pages.items() if page.blocks and not _is_contents(page)}
    if all(not block.text.strip(f"{PICTURE} ") for page in chapters.values() for block in page.blocks):
        raise UnreadableError("这本 EPUB 里没有文字，可能全是扫描图片；请先做文字识别（OCR）")
    notes = [note for page in pages.values() for note in page.notes]
    return build([*_blocks(chapters, labels, title), *notes], title, author, omitted=shared.omitted, doubts=doubts)


def _spine(package: etree._Element, base: str) -> list[str]:
    """The members to read, each once, without the navigation page."""
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    references = [reference.get("idref", "") for reference in package.iterfind("{*}spine/{*}itemref")]
    # One that the manifest lacks is reported as missing, by its id.
    spine = [items[name] if name in items else etree.Element("item", href=name) for name in references]
    contents = {link.get("href") for link in package.iterfind("{*}guide/{*}reference[@type='toc']")}
    names = (
        resolve(base, item.attrib["href"])
        for item in spine
        if "nav" not in item.get("properties", "").split()
        and item.get("href") not in contents
        and not item.get("media-type", "").startswith("image/")
    )
    return list(dict.fromkeys(names))


def _encrypted(archive: ZipFile) -> set[str]:
    """Books without DRM list their fonts here too."""
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    listed = parse_xml(archive.read("META-INF/encryption.xml")).iterfind(".//{*}CipherReference")
    return {resolve("", reference.get("URI", "")) for reference in listed}


def _labels(archive: ZipFile, package: etree._Element, base: str) -> dict[str, str]:
    """What the table of contents calls each member."""
    labels: dict[str, str] = {}
    items = package.iterfind("{*}manifest/{*}item")
    tables = [i for i in items if "nav" in i.get("properties", "").split() or "dtbncx" in i.get("media-type", "")]
    for item in tables[:2]:
        name = resolve(base, item.attrib["href"])
        try:
            table = parse_xml(archive.read(name))
        except (KeyError, etree.XMLSyntaxError):
            continue  # The text can be read without it.
        links = [(link.get("href"), link) for link in table.iterfind(".//{*}nav[1]//{*}a")]
        links += [(c.get("src"), label) for c in table.iter("{*}content") if (label := c.getprevious()) is not None]
        for href, label in links:
            labels.setdefault(resolve(name, href or ""), squeeze("".join(label.itertext())))
    return labels


def _is_contents(page: Page) -> bool:
    texts = [block.text.lstrip("0123456789. ") for block in page.blocks if block.level <= UNMARKED]
    return len(texts) > 1 and page.linked > 0.7 * sum(map(len, texts)) and not any("。" in text for text in texts)


def _blocks(chapters: dict[str, Page], labels: dict[str, str], title: str) -> Iterator[Block]:
    """A chapter with no heading of its own takes its name from the contents, or it would go under the last one."""
    level, previous = 0, ""
    usual = next(
        (b.level for page in chapters.values() for b in page.blocks if b.level > UNMARKED and b.text != title), 1
    )
    for name, page in chapters.items():
        blocks, label = page.blocks, labels.get(name, "" if labels else stated(page.title))
        if not any(key(block.text) for block in blocks):
            yield from blocks  # A cover or a plate.
            continue
        opening = next((block for block in blocks[:3] if block.level > UNMARKED), None)
        if opening and opening.text != title:
            level = opening.level
        elif not opening and label not in ("", title, previous):
            repeated = key(blocks[0].text) == key(label)
            yield Block(label, level or usual)
            blocks = blocks[repeated:]
        previous = label
        yield from blocks
