"""The Python API, which the command line, the dashboard and the notebooks all call."""

from finatlas.atlas.core import Atlas

__all__ = ["Atlas"]
