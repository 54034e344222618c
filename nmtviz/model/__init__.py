"""The network of Bahdanau et al. (2015), its variants, and a Transformer, in plain PyTorch.

Read beside the paper, in this order: embedding, cells, encoder, attention, decoder, output,
readout, network. Then, beside Vaswani et al. (2017): multihead, layers, transformer. Numbers in
brackets are the papers' equations. `config` has the choices, and `protocol` is all that search and
training know of a model.

Tensors are (batch, n, features). In the encoder, n counts source pieces. In the decoder it counts
the hypotheses of a beam, or the steps of a known translation.
"""
