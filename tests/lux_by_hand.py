"""A second method for lux_level. It reads only the prompt, and shares no code with the package."""

import re
from fractions import Fraction

import numpy as np
from scipy.interpolate import RegularGridInterpolator

METRES = {"m": Fraction(1), "mm": Fraction(1, 1000), "ft": Fraction(3048, 10000)}


def solve_prompt(prompt):
    stated = {
        label: Fraction(number) * METRES.get(unit, 1)
        for label, number, unit in re.findall(r"^- ([^:\n]+): ([\d.]+) ?(\S*)$", prompt, re.M)
    }
    tables = [
        [[cell.strip() for cell in row.strip("|").split("|")] for row in block.splitlines()]
        for block in re.findall(r"(?:^\|.*\n)+", prompt, re.M)
    ]
    if "Utilisation factor" in stated:
        utilisation = stated["Utilisation factor"]
    elif "Maintenance factor" in stated:
        utilisation = described_entry(prompt, tables[0])
    else:
        utilisation = interpolated_entry(stated, tables[0])
    maintenance = stated.get("Maintenance factor") or maintenance_parts(prompt, stated, *tables[1:])

    useful_lm = stated["Luminous flux of each luminaire"] * utilisation * maintenance
    useful_lm *= stated["Number of luminaires"]
    average = useful_lm / stated["Room length"] / stated["Room width"]
    target = stated["Target illuminance"]
    return {
        "average_illuminance_lux": float(average),
        "uniformity_ratio_uo": float(stated["Minimum illuminance"] / average),
        # Watts per m² per lux is watts per lumen on the plane: the area cancels.
        "specific_luminaire_power_density_w_m2_100lux": float(
            100 * stated["Total lighting power"] / useful_lm
        ),
        "target_illuminance_margin_pct": float(100 * (average - target) / target),
    }


def described_entry(prompt, table):
    description = re.search(r"## Utilisation factor\n\n(.*)", prompt)[1]
    [height] = map(float, re.findall(r"([\d.]+) m\b", description))
    label = "Under 2 m" if height < 2 else "2 m to 4 m" if height <= 4 else "Over 4 m"
    [row] = [row for row in table if row[0] == label]
    [column] = [
        place
        for place, heading in enumerate(table[0][1:], start=1)
        if any(word in description for word in re.search(r"\((.*)\)", heading)[1].split(", "))
    ]
    return Fraction(row[column])


def interpolated_entry(stated, table):
    length, width = stated["Room length"], stated["Room width"]
    height = stated["Floor to ceiling"] - stated["Ceiling to luminaires"]
    height -= stated["Floor to working plane"]
    index = 2 * length * width / (2 * (length + width) * height)
    glazed = stated["Glazed share of the wall area"]
    walls = glazed * stated["Reflectance of glazing"]
    walls += (100 - glazed) * stated["Reflectance of solid walls"]
    entries = {
        (float(row[0]), *map(float, re.findall(r"\d\.\d+", heading))): float(entry)
        for row in table[2:]
        for heading, entry in zip(table[0][1:], row[1:], strict=True)
    }
    axes = [sorted(set(axis)) for axis in zip(*entries, strict=True)]
    grid = np.reshape([entries[at] for at in sorted(entries)], [len(axis) for axis in axes])
    point = [float(index), float(stated["Ceiling reflectance"]), float(walls / 100)]
    # It raises outside the table, so no item may need extrapolation.
    return RegularGridInterpolator(axes, grid)(point).item()


def maintenance_parts(prompt, stated, lamp_table, luminaire_table):
    hours = stated["Operating hours a year"] * stated["Years between lamp replacements"]
    burning, factors = np.array(lamp_table[2:], dtype=float).T
    lamp = RegularGridInterpolator([burning], factors)([float(hours)]).item()
    environment = re.search(r"classed as (\w+)", prompt)[1]
    [row] = [row for row in luminaire_table if row[0].lower() == environment]
    luminaire = float(row[int(stated["Years between luminaire cleanings"])])
    return (
        lamp
        * luminaire
        * stated["Lamp survival factor"]
        * stated["Room surface maintenance factor"]
    )
