"""streamlit run app.py"""

import streamlit as st

from nmtviz.ui import server

app = st.App(server.page, lifespan=server.lifespan, middleware=server.MIDDLEWARE)
