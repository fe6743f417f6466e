from io import BytesIO
from urllib.parse import quote

import segno


def picture(link: str) -> bytes:
    svg = BytesIO()
    segno.make_qr(link).save(svg, kind="svg", light="#fff", scale=4)
    return svg.getvalue()


def data_address(link: str) -> str:
    return f"data:image/svg+xml,{quote(picture(link))}"
