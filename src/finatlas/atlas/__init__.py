"""The Python API, which the command line, the dashboard and the notebooks all call."""
