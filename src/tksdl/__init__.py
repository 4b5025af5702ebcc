"""Face recognition from a few images a person, by tensor kernel supervised dictionary learning."""

import lazy_loader

# Names load on first use, so that a workflow job pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
