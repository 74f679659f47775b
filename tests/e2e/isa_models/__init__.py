"""A second statement of what each VPTO instruction does, in plain Python, to hold the specs against."""

from . import lanewise, masks, memory, scalar
from .bench import MODELS, Bench

__all__ = ["MODELS", "Bench", "lanewise", "masks", "memory", "scalar"]
