"""Quality and speed figures, measured on a folder of real data."""
