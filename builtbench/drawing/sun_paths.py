"""Sun-path diagrams: the sky from above, with north up and altitude in equal steps."""

from collections.abc import Sequence
from math import cos, radians, sin
from typing import NamedTuple

from builtbench.drawing import pens
from builtbench.drawing.canvas import Canvas
from builtbench.drawing.sheet import Sheet

_POINTS = {0: "N", 90: "E", 180: "S", 270: "W"}
_NOTE = (
    "The rim is the horizon and the centre is overhead. Rings are altitude, in equal steps. "
    "Spokes are azimuth, clockwise from true north, which is up this sheet."
)


class Position(NamedTuple):
    altitude_deg: float
    azimuth_deg: float
    name: str = ""


class Track(NamedTuple):
    """A line through these positions. Its name, if it has one, stands at its first."""

    positions: Sequence[Position]
    name: str = ""


def sky_xy(altitude_deg: float, azimuth_deg: float) -> tuple[float, float]:
    """In a sky's own units, which are degrees from the zenith."""
    away = 90 - altitude_deg
    return away * sin(radians(azimuth_deg)), away * cos(radians(azimuth_deg))


def sky(title: str, notes: Sequence[str] = (), *, small: bool = False) -> Canvas:
    """The rings and spokes alone. Draw on it with `sky_xy`."""
    reach = 102 if small else 90
    canvas = Canvas(
        title,
        (-reach, -reach, reach, reach),
        None,
        notes=notes if small else [_NOTE, *notes],
        small=small,
    )
    step = 30 if small else 10
    for azimuth in range(0, 360, step):
        inner = 90 if azimuth % 90 == 0 else 80
        canvas.line([sky_xy(inner, azimuth), sky_xy(0, azimuth)], pens.FAINT)
        at = canvas.px(sky_xy(-26 / canvas.px_per_unit, azimuth))
        is_point = azimuth in _POINTS
        canvas.write(
            _POINTS.get(azimuth, f"{azimuth}°"), at, pens.TITLE if is_point else pens.FIGURE
        )
    for azimuth in () if small else range(0, 360, 2):
        canvas.line([sky_xy(0, azimuth), sky_xy(-0.6 if azimuth % 10 else -1.2, azimuth)])
    for altitude in range(0, 90, step):
        pen = pens.FAINT if altitude else pens.MEDIUM
        canvas.circle((0, 0), (90 - altitude) * canvas.px_per_unit, pen)
        for azimuth in (0, 180) if altitude else ():
            at = canvas.px(sky_xy(altitude, azimuth)) + 15 - 9j
            canvas.write(f"{altitude}°", at, pens.FIGURE)
    return canvas


def draw_suns(canvas: Canvas, tracks: Sequence[Track], suns: Sequence[Position]) -> None:
    """Each of `suns` is a dot, and a larger one if it has a name. None may be below the horizon."""
    for track in tracks:
        canvas.line([sky_xy(*at[:2]) for at in track.positions], pens.SUN)
    for sun in suns:
        at = sky_xy(*sun[:2])
        canvas.circle(at, 5 if sun.name else 3)
        if sun.name:
            x, y = sky_xy(0, sun.azimuth_deg)
            canvas.label(sun.name, at, pens.NAME, toward=[(x, y), (-x, -y)], clear_px=7)
    for track in tracks:
        if track.name and track.positions:
            canvas.label(track.name, sky_xy(*track.positions[0][:2]), clear_px=8)


def sun_path_sheet(
    title: str, tracks: Sequence[Track], suns: Sequence[Position], notes: Sequence[str] = ()
) -> Sheet:
    canvas = sky(title, notes)
    draw_suns(canvas, tracks, suns)
    return canvas.finish()
