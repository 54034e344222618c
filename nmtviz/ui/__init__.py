"""The app. Only this package imports streamlit."""
