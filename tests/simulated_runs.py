"""Simulated models, for tests of the statistics and the report. None of this is a real result."""

import random

from builtbench.results.runs import Attempt, Run

QUESTIONS = [
    ("site", "site_metrics", "which_figure", 1),
    ("site", "site_metrics", "read_parcel", 2),
    ("building", "plan_topology", "landlocked", 1),
    ("building", "area_takeoff", "room_area", 2),
    ("climate", "lux_level", "lumen_method", 3),
    ("regulation", "travel_distance", "travel", 3),
]


def attempt(building, score, question=QUESTIONS[0], **facts):
    track, family, name, level = question
    origin = f"{family}.{name}.v1.easy.s0.{building:04d}"
    reason = "error" if score is None else "correct" if score == 1 else "wrong"
    about = origin, origin, origin, f"b{building}", track, family, name, level, "easy"
    return Attempt(*about, score=score, reason=reason)._replace(**facts)


def run_of(name, scores, **facts):
    """One item for each score, each about its own building."""
    return Run(name, [attempt(place, score, **facts) for place, score in enumerate(scores)])


def simulated(name, chance, buildings=60, by_track=None, **facts):
    """Each building is as hard for every model."""
    own, attempts = random.Random(name), []
    for building in range(buildings):
        shift = random.Random(building).uniform(-0.15, 0.15)
        for question in QUESTIONS:
            passes = own.random() < (by_track or {}).get(question[0], chance) + shift
            attempts.append(attempt(building, float(passes), question, **facts))
    return Run(name, attempts)
