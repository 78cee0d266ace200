"""Everything in BuiltBench that touches Inspect. It is used by registry name, not imported."""

__all__: list[str] = []
