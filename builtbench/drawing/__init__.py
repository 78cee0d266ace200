"""Canonical input to picture: one vector scene, written as SVG or as PNG."""
