"""The least that a Streamlit page can do: redraw a heatmap as the user types."""

import numpy as np
import plotly.graph_objects
import streamlit as st
import torch  # noqa: F401 (the app has to import it too)

words = st.text_input("Sentence", "one two three", live="80ms").split()
labels = [f"{place} {word}" for place, word in enumerate(words)]
weights = np.random.default_rng().random((len(words), len(words)))
st.plotly_chart(
    plotly.graph_objects.Figure(plotly.graph_objects.Heatmap(z=weights, x=labels)), key="m"
)
