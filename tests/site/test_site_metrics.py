import math

import numpy as np
import pytest
from zoning_by_raster import Raster, agree, distance, items, sides

SIZES = [3, pytest.param(50, marks=pytest.mark.long)]


def streets_by_stepping_out(raster):
    """An edge is on a street if a short step to one side lands in it, all the way along."""
    found = {}
    for edge, (start, end) in zip(raster.site["parcel"], sides(raster.ring), strict=True):
        length = math.dist(start, end)
        step = np.array([start[1] - end[1], end[0] - start[0]]) * 0.3 / length
        along = np.linspace(start, end, 11)[1:-1]
        for street in raster.site["streets"]:
            first, last = raster.metres(street["centre_line"])
            half = street["width"] * raster.scale / 2
            if any((distance(first, last, *(along + way).T) < half).all() for way in (step, -step)):
                found[edge["id"]] = (street["id"], length)
    return found


def parcel(given):
    raster = Raster(given["site"])
    found, ids = streets_by_stepping_out(raster), [edge["id"] for edge in given["site"]["parcel"]]
    meeting = [(a, b) for a, b in zip(ids, np.roll(ids, 1), strict=True) if {a, b} <= set(found)]
    return {
        "area_m2": raster.parcel_m2,
        "street_edges": sorted(found),
        "frontage_m": sum(length for _, length in found.values()),
        "corner_lot": any(found[a][0] != found[b][0] for a, b in meeting),
    }


def ratios(given, cell_m=0.1):
    """Fine cells, because a skewed block may line up with the grid."""
    raster = Raster(given["site"], cell_m)
    storeys = [
        raster.under(b["outline"] for b in given["blocks"] if b["lowest"] <= storey <= b["highest"])
        for storey in range(1, 10)
    ]
    covered = np.any(storeys, axis=0)
    paved = raster.under(each["outline"] for each in given["paving"])
    return {
        "coverage_percent": 100 * covered.mean(),
        "far": np.sum(storeys, axis=0).mean(),
        "open_space_m2": raster.area(~covered & ~paved),
    }


def figures(given):
    measured = ratios(given, cell_m=0.25)

    def only(value, is_length):
        [name] = [
            figure["id"]
            for figure in given["figures"]
            if figure["is_length"] == is_length and abs(figure["value"] / value - 1) < 0.04
        ]
        return name

    return {
        "far": only(measured["far"], False),
        "coverage": only(measured["coverage_percent"] / 100, False),
        "frontage": only(parcel(given)["frontage_m"], True),
    }


SECOND_METHODS = {"which_figure": figures, "read_parcel": parcel, "scheme_ratios": ratios}


@pytest.mark.parametrize("each", SIZES)
@pytest.mark.parametrize("question", SECOND_METHODS)
def test_keys_agree_with_counting_cells(question, each):
    for item in items("site_metrics", question, each):
        agree(item, SECOND_METHODS[question](item.given))


def test_a_parcel_to_be_read_does_not_say_which_edges_are_on_streets():
    for item in items("site_metrics", "read_parcel", 2):
        drawing = item.prompt.split("## The task")[0]
        assert not any(word in drawing for word in ("front", "flank", "rear", "along street"))
