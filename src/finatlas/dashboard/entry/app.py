"""The script that Streamlit runs. It is alone here because Streamlit puts its folder on the import path."""

from finatlas.dashboard.frame import show_page

show_page()
