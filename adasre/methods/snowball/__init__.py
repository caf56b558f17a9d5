"""The paper: Neural Snowball's loop, and the threshold and weights that Ada-SRE gives it."""

from adasre.methods.snowball.loop import Snowball

__all__ = ["Snowball"]
