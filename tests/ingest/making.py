"""Small files in each format, as bytes."""

import csv
import io
import zipfile

import openpyxl

from textviz.ingest.read import read_uploads

ENGLISH = [
    "The engine lost power on approach, and the crew went around.",
    "Smoke in the cabin; we asked for priority handling.",
    'The tower said "hold short" but we had already crossed.',
    "Wake turbulence rolled the aircraft to the left.",
]
CHINESE = [
    "小区的暖气不热，已经一个星期了。",
    "路口的红绿灯坏了，早高峰很堵。",
    "楼下的垃圾没有人清理，气味很大。",
]


def one(name, content, **options):
    return read_uploads([(name, content.encode() if isinstance(content, str) else content)], **options)


def keys(notes):
    return [note.key.removeprefix("ingest.") for note in notes]


def csv_text(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def zipped(files, encoding=None):
    """With `encoding`, names are stored as a Chinese Windows stores them: in that encoding, and unmarked."""

    class Member(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits & ~0x800

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(Member(name) if encoding else name, content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def pdf(pages, *, locked=False):
    """Each page is a list of lines, set in a standard Chinese font that needs no embedding."""
    font = (
        "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts "
        "[<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
    )
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        font,
    ]
    for number, lines in enumerate(pages):
        shown = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj T*" for line in lines)
        stream = f"BT /F 10 Tf 16 TL 40 780 Td {shown} ET"
        objects += [
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 900 842] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {5 + 2 * number} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{x}\nendobj\n" for n, x in enumerate(objects, 1))
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'1' * 64}> /U <{'2' * 64}> >>" * locked
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {lock} >>\n%%EOF".encode()
