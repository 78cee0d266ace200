"""BuiltBench: can a language model read a building?

Inspect imports this module on every run, so it imports nothing. The supported Python names are
those of `builtbench.extension`.
"""

__all__: list[str] = []
