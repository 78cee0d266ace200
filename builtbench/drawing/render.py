"""A sheet as SVG, for pages, and as PNG, for models."""

from base64 import b64encode
from functools import cache
from html import escape
from io import BytesIO
from itertools import groupby

from builtbench.drawing.font import BASELINE, FAMILY
from builtbench.drawing.raster import painted
from builtbench.drawing.sheet import Label, Pen, Shape, Sheet


def to_png(sheet: Sheet) -> bytes:
    saved = BytesIO()
    painted(sheet).save(saved, "PNG", compress_level=3 if sheet.width_px > 1000 else 9)
    return saved.getvalue()


def data_uri(picture: bytes) -> str:
    return f"data:image/{format_of(picture)};base64,{b64encode(picture).decode()}"


def format_of(picture: bytes) -> str:
    return "png" if picture.startswith(b"\x89PNG") else "jpeg"


def to_svg(sheet: Sheet) -> str:
    """Each label is held to its width, so none collide where a browser has another typeface."""
    width, height = sheet.width_px, sheet.height_px
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FAMILY}, sans-serif" text-anchor="middle" '
        f'fill-rule="evenodd" stroke-linejoin="round"><title>{escape(sheet.title)}</title>'
        f'<rect width="{width}" height="{height}" fill="#fff"/>'
    ]
    for pen, shapes in groupby(sheet.shapes, lambda shape: shape.pen):
        paths = list(map(_path, shapes))
        # Fills stay apart, because two that overlap in one path would cancel.
        parts += [
            f'<path d="{d}" {_paint(pen)}/>' for d in (paths if pen.fill else ["".join(paths)])
        ]
    parts += map(_text, sheet.labels)
    return "\n".join([*parts, "</svg>"])


def _path(shape: Shape) -> str:
    end = "Z" if shape.closed else ""
    return "".join(
        "M" + " ".join([f"{at.real:.1f},{at.imag:.1f}" for at in part]) + end
        for part in shape.parts
        if part
    )


@cache
def _paint(pen: Pen) -> str:
    paint = f'fill="{pen.fill or "none"}"'
    paint += f' fill-opacity="{pen.opacity}"' if pen.opacity < 1 else ""
    paint += f' stroke="{pen.stroke}" stroke-width="{pen.width_px}"' if pen.stroke else ""
    return paint + (f' stroke-dasharray="{pen.dashes}"' if pen.dashes else "")


def _text(label: Label) -> str:
    style, x, y = label.style, label.centre.real, label.centre.imag
    more = f' transform="rotate({label.angle_deg:g} {x:.1f} {y:.1f})"' if label.angle_deg else ""
    more += ' font-weight="700"' if style.bold else ""
    more += f' textLength="{label.width_px:.1f}" lengthAdjust="spacingAndGlyphs"'
    return (
        f'<text x="{x:.1f}" y="{y + BASELINE * style.size_px:.1f}" font-size="{style.size_px}" '
        f'fill="{style.colour}"{more}>{escape(label.text)}</text>'
    )
