"""Training. Nothing here imports streamlit or plotly, so it runs on a bare server."""
