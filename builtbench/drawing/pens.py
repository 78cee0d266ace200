"""Line weights, fills and type. A scan is grey, so no meaning may rest on colour alone."""

from builtbench.drawing.sheet import Pen, Style

_INK, _GREY, _PALE = "#1c1c1c", "#6b6b6b", "#b9b9b9"
_BLUE, _RED, _GREEN, _AMBER = "#1f4e8c", "#c2261c", "#13753a", "#c77700"

PAPER = Pen(fill="#ffffff")
BACKING = Pen(fill="#ffffff", opacity=0.72)
"""Behind a label that has to stand on ink, which still shows through."""
CUT = Pen(fill="#2b2b2b", is_solid=True)
"""Walls, slabs and whatever else the plane of the drawing passes through."""
HEAVY = Pen(_INK, 2.6)
MEDIUM = Pen(_INK, 1.5)
THIN = Pen(_INK, 1)
SWING = Pen(_GREY, 1)
FAINT = Pen(_PALE, 1)
GRID = Pen("#e2e6ec", 1)
GRID_CROSS = Pen("#b0b0b0", 1)
"""Labels keep off it, or it might be read as a sign or hide a decimal point."""
DASHED = Pen(_GREY, 1.2, dashes="6 4")
BOUNDARY = Pen(_INK, 2.6, dashes="22 4 4 4")
CENTRE_LINE = Pen(_GREY, 1, dashes="14 4 2 4")
CEILING = Pen(_INK, 1.8)
DOT = Pen(fill=_INK, is_solid=True)
DIMENSION = Pen(_BLUE, 1)
TICK = Pen(_BLUE, 1.8)
WITNESS = Pen("#6f8fb9", 1, dashes="2 4")
STATION = Pen(_INK, 1.2, "#ffffff")
"""The ring on a point whose position is printed."""
EASEMENT = Pen(_INK, 1.2, dashes="7 4")
TRIANGLE = Pen("#8a6a3c", 1.4)
PROPOSED = Pen(_RED, 3, "#fbeeec")
PAVED = Pen(_INK, 1.2, "#f4f4f4")
PROPOSED_PATH = Pen(_RED, 4)
TINT = Pen(fill="#f0efea")
MASS = Pen(_INK, 1.5, "#d9d9d9")
PLANTED = Pen(_GREY, 1, "#e4efdc")
GLASS = Pen(_INK, 1, "#dcebf5")
PLATE = Pen(_INK, 4.5)
"""An overhang, a fin or a screen, seen edge on."""
PLATE_ASKED = Pen(_RED, 3, dashes="9 6")
SHADOW = Pen(fill="#8b949e")
SUN = Pen(_AMBER, 1.8)
SUN_LINE = Pen(_AMBER, 1)
EXIT = Pen(fill=_GREEN, is_solid=True)

ASKED = Pen(_RED, 2)
"""What the question adds to the building: a start, a cut line, a proposal."""
CUT_LINE = Pen(_RED, 1.6, dashes="16 4 3 4")
ASKED_DOT = Pen(fill=_RED, is_solid=True)
ASKED_AREA = Pen(_RED, 2, _RED, opacity=0.1)

RIGHT = Pen(_GREEN, 3)
RIGHT_AREA = Pen(_GREEN, 2, _GREEN, opacity=0.22)
RIGHT_DOT = Pen(fill=_GREEN, is_solid=True)
RIGHT_SOLID = Pen(_GREEN, 1.2, _GREEN, opacity=0.7)
RIGHT_LAYER = Pen(_GREEN, 1.2, _GREEN, opacity=0.14)
"""One of several that lie over one another."""
RIGHT_EDGE = Pen("#5fb583", 7)
MODEL = Pen(_RED, 2.5, dashes="7 4")
"""The answer that was given, where it is wrong."""
FAULT = Pen(_RED, 1.5, "#ee8178")
MODEL_AREA = Pen(_RED, 2, _RED, "7 4", opacity=0.16)

TITLE = Style(22, _INK, bold=True)
NAME = Style(16, _INK, bold=True)
TEXT = Style(14, _INK)
NOTE = Style(15, "#444444")
FIGURE = Style(14, _BLUE)
STATION_NAME = Style(14, _BLUE, bold=True)
DIMENSION_NAME = Style(16, _BLUE, bold=True)
EXIT_NAME = Style(14, _GREEN, bold=True)
FAULT_NAME = Style(14, _INK, bold=True)
ASKED_NAME = Style(17, _RED, bold=True)
