"""The network of Bahdanau, Cho and Bengio (2015) and its variants.

Read in this order: config, cells, encoder, attention, decoder, output, network.
"""
