"""The network of Bahdanau, Cho and Bengio (2015) and its variants, in plain PyTorch.

Read beside the paper, in this order: embedding, cells, encoder, attention, decoder, output,
readout, network. Numbers in brackets are the paper's equations. `config` has the choices, and
`protocol` is all that the rest of nmtviz knows of a model.

Tensors are (batch, n, features). In the encoder, n counts source pieces. In the decoder it counts
the hypotheses of a beam, or the steps of a known translation.
"""
