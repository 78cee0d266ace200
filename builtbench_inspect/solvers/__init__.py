"""How a model is asked, and the baseline models."""
