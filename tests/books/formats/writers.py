"""Writes one text into every format, each with that format's own apparatus.

A paragraph is a list of pieces: a string, or (kind, text) for a note, hidden text, deleted text or a page mark.
"""

from io import BytesIO
from itertools import count
from zipfile import ZipFile

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

FONT = "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(FONT))

RAISE = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
TYPED = [
    lambda number: chr(ord("①") + number - 1),
    lambda number: str(number).translate(RAISE),
    "〔{}〕".format,
    "[{}]".format,
    "（注{}）".format,
]
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLE = ".up { vertical-align: super } span.off { display: none }"


def render(paragraphs, text=str, **forms):
    """Each paragraph in the given forms, and the numbered notes. A kind with no form is left out."""
    notes, lines = [], []
    for paragraph in paragraphs:
        line = ""
        for piece in paragraph:
            kind, words = ("text", piece) if isinstance(piece, str) else piece
            if kind == "note":
                notes.append((len(notes) + 1, words))
            form = text if kind == "text" else forms.get(kind, lambda _: "")
            line += form(len(notes) if kind == "note" else words)
        lines.append(line)
    return lines, notes


def txt(paragraphs, style):
    typed = TYPED[style % len(TYPED)]
    lines, notes = render(paragraphs, note=typed, page=["[p.{}]", "【第{}页】"][style % 2].format)
    return "\n".join([*lines, *["【注释】"] * bool(notes and style % 3), *(typed(n) + words for n, words in notes)])


def markdown(paragraphs, style):
    hidden = ["%%{}%%", '<span style="display:none">{}</span>', "<!-- {} -->"][style % 3]
    lines, notes = render(paragraphs, note="[^{}]".format, hidden=hidden.format, deleted="<del>{}</del>".format)
    return "\n\n".join([*lines, *(f"[^{number}]: {words}" for number, words in notes)])


def _page(paragraphs, style, notes_file=""):
    mark, note = [
        ('<a epub:type="noteref" href="{1}#n{0}">{0}</a>', '<aside epub:type="footnote" id="n{0}"><p>{1}</p></aside>'),
        ('<sup><a href="{1}#n{0}">[{0}]</a></sup>', '<p><a id="n{0}" href="#r{0}">[{0}]</a>{1}</p>'),
        ('<a href="{1}#n{0}"><span class="up">{0}</span></a>', '<ol start="{0}"><li id="n{0}">{1}</li></ol>'),
        ("<sup>{0}</sup>", "<p>[{0}] {1}</p>"),
    ][style % 4]
    lines, notes = render(
        paragraphs,
        note=lambda number: mark.format(number, notes_file),
        hidden=['<span class="off">{}</span>', "<span hidden>{}</span>"][style % 2].format,
        deleted=["<del>{}</del>", "<s>{}</s>"][style % 2].format,
        page=['<span epub:type="pagebreak">{}</span>', '<span class="pagenum">[{}]</span>'][style % 2].format,
    )
    return "".join(f"<p>{line}</p>" for line in lines), "".join(note.format(*item) for item in notes)


def html(paragraphs, style):
    return f"<meta charset=utf-8><style>{STYLE}</style>" + "".join(_page(paragraphs, style))


def archive(members):
    data = BytesIO()
    with ZipFile(data, "w") as file:
        for name, text in members.items():
            file.writestr(name, text)
    return data.getvalue()


def epub_of(pages, **members):
    """A page that is None is listed, and missing."""
    items = "".join(f'<item id="{name}" href="{name}"/>' for name in pages)
    spine = "".join(f'<itemref idref="{name}"/>' for name in pages)
    head = '<?xml version="1.0" encoding="utf-8"?><html><head><title/></head>'
    return archive(
        {
            "META-INF/container.xml": '<container><rootfile full-path="O/p.opf"/></container>',
            "O/p.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"O/{name}": f"{head}<body>{body}</body></html>" for name, body in pages.items() if body is not None},
            **members,
        }
    )


def epub(paragraphs, style):
    text, notes = _page(paragraphs, style, "notes.xhtml")
    return epub_of({"text.xhtml": text, "notes.xhtml": notes}, **{"O/a.css": STYLE})


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def docx_of(body, **parts):
    main = '<Relationship Type="x/officeDocument" Target="word/document.xml"/>'
    return archive(
        {
            "_rels/.rels": f"<Relationships>{main}</Relationships>",
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            **{f"word/{name}.xml": f"<w:{name} {WORD}>{text}</w:{name}>" for name, text in parts.items()},
        }
    )


def docx(paragraphs, style):
    is_typed = style % 2
    lines, notes = render(
        paragraphs,
        text=run,
        note=lambda n: (
            run(n, '<w:vertAlign w:val="superscript"/>')
            if is_typed
            else f'<w:r><w:footnoteReference w:id="{n}"/></w:r>'
        ),
        hidden=lambda words: run(words, ["<w:vanish/>", '<w:rStyle w:val="off"/>'][style % 2]),
        deleted=lambda words: run(words, "<w:strike/>") if style % 3 else f"<w:del>{run(words)}</w:del>",
        page=lambda _: '<w:r><w:br w:type="page"/></w:r>',
    )
    lines += [run(f"[{number}] {words}") for number, words in notes if is_typed]
    footnotes = (f'<w:footnote w:id="{n}"><w:p>{run(words)}</w:p></w:footnote>' for n, words in notes if not is_typed)
    return docx_of(
        "".join(f"<w:p>{line}</w:p>" for line in lines),
        footnotes="".join(footnotes),
        styles='<w:style w:styleId="off"><w:rPr><w:vanish/></w:rPr></w:style>',
    )


def pdf(paragraphs, style):
    """A paragraph a page, under a running head, with its notes at the foot."""
    data = BytesIO()
    canvas = Canvas(data, pagesize=(2000, 800))

    def draw(x, y, text, size=12, grey=0):
        canvas.setFont(FONT, size)
        canvas.setFillGray(grey)
        canvas.drawString(x, y, text)
        return x + pdfmetrics.stringWidth(text, FONT, size)

    for page, paragraph in enumerate(paragraphs, 1):
        x, numbers = 60, count(1)
        if len(paragraphs) > 1:
            draw(60, 740, "青岚集校注")
        notes = []
        for piece in paragraph:
            kind, words = ("text", piece) if isinstance(piece, str) else piece
            if kind == "note":
                notes.append(f"{(number := next(numbers))}{' ' * (style % 2)}{words}")
                x = draw(x, 704, str(number), 7)
            elif kind != "page":
                start, x = x, draw(x, 700, words, grey=kind == "hidden")
                if kind == "deleted":
                    canvas.line(start, 703.5, x, 703.5)
        for row, text in enumerate(notes):
            draw(60, 300 - 11 * row, text, 9)
        draw(300, 30, f"- {page} -")
        canvas.showPage()
    canvas.save()
    return data.getvalue()


WRITERS = {"a.txt": txt, "a.md": markdown, "a.html": html, "a.epub": epub, "a.docx": docx, "a.pdf": pdf}
