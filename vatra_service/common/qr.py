from io import BytesIO
from urllib.parse import quote

import segno


def svg(link: str) -> bytes:
    file = BytesIO()
    segno.make_qr(link).save(file, kind="svg", light="#fff", scale=4)
    return file.getvalue()


def data_url(link: str) -> str:
    return f"data:image/svg+xml,{quote(svg(link))}"
