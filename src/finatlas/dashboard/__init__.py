"""The Streamlit dashboard, over the Python API."""
