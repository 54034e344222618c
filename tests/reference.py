"""The network's equations again, one vector at a time, sharing no code with nmtviz.model."""

import numpy as np
import reference_transformer

from nmtviz.text.pieces import START


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(scores):
    exps = [np.exp(score - max(scores)) for score in scores]
    return np.array(exps) / sum(exps)


def run(network, source, forms, target):
    """Each step's attention weights, and its probabilities for the next piece."""
    config = network.config
    if config.is_transformer:
        for looks, probabilities in reference_transformer.run(network, source, forms, target):
            yield np.mean(looks["cross"][config.links_layer - 1], 0), probabilities
        return
    w = {name: value.double().numpy() for name, value in network.state_dict().items()}

    def layer(name, x):
        return w[f"{name}.weight"] @ x + w.get(f"{name}.bias", 0)

    def norm(name, x):
        if not config.norm:
            return x
        return (x - x.mean()) / np.sqrt(x.var() + 1e-5) * w[f"{name}.weight"] + w[f"{name}.bias"]

    def embed(piece):
        return w["embedding.E.weight"][piece] / np.sqrt(
            np.mean(w["embedding.E.weight"][piece] ** 2)
        )

    def cell(x, u, s, m):
        if config.cell == "rnn":
            return np.tanh(x + u), m
        if config.cell == "lstm":
            i, f, g, o = np.split(x + u, 4)
            m = sigmoid(f + 1) * m + sigmoid(i) * np.tanh(g)
            return sigmoid(o) * np.tanh(m), m
        (xr, xz, xs), (ur, uz, us) = np.split(x, 3), np.split(u, 3)
        z = sigmoid(xz + uz)
        return (1 - z) * s + z * np.tanh(xs + sigmoid(xr + ur) * us), m

    def read(name, inputs):
        s = m = np.zeros(config.encoder_size)
        for x in inputs:
            s, m = cell(layer(f"{name}.W", x), layer(f"{name}.U", s), s, m)
            yield s

    xs = [
        embed(p) + w["embedding.forms.weight"][form] for p, form in zip(source, forms, strict=True)
    ]
    h = list(read("encoder.forward_rnn", xs))
    last = h[-1]
    if config.encoder == "bidirectional":
        backward = list(read("encoder.backward_rnn", xs[::-1]))[::-1]
        last = np.concatenate([h[-1], backward[0]])
        h = [np.concatenate(pair) for pair in zip(h, backward, strict=True)]
    C = last
    if config.summary != "last":
        C = np.tanh(layer("encoder.V", sum(h) / len(h) if config.summary == "all" else last))

    def score(q, h_j):
        a = "decoder.attention.score"
        if config.score == "bilinear":
            e = norm(f"{a}.query_norm", q) @ norm(f"{a}.key_norm", layer(f"{a}.W", h_j))
            return e / np.sqrt(len(q)) if config.norm else e
        inner = norm(f"{a}.query_norm", layer(f"{a}.W", q))
        inner = inner + norm(f"{a}.key_norm", layer(f"{a}.U", h_j))
        return (4 if config.norm else 1) * w[f"{a}.v.weight"][0] @ np.tanh(inner)

    def attend(q):
        alpha = softmax([score(q, h_j) for h_j in h])
        return alpha, sum(a * h_j for a, h_j in zip(alpha, h, strict=True))

    s, m = np.tanh(layer("decoder.W_s", C)), np.zeros(config.decoder_size)
    alpha, c = np.ones(len(h)) / len(h), C
    has_context, deep = config.context != "initial", config.feed == "recurrence"
    shortcut = config.shortcut and has_context
    for previous in [START, *target[:-1]]:
        y = embed(previous)
        if config.attends and config.query == "previous":
            alpha, c = attend(s)
        x = layer("decoder.W", y) + (layer("decoder.C", c) if has_context and deep else 0)
        s, m = cell(x, layer("decoder.U", s), s, m)
        if config.attends and config.query == "new":
            alpha, c = attend(s)
        seen = sum(a * x_j for a, x_j in zip(alpha, xs, strict=True))
        out = layer(
            "output.W_o", np.concatenate([s] + [c] * has_context + [y] * deep + [seen] * shortcut)
        )
        t = np.maximum(out[: len(y)], out[len(y) : 2 * len(y)]) if deep else out[: len(y)]
        t = t + sigmoid(out[-1] - 2) * seen * shortcut
        yield alpha, softmax(w["embedding.E.weight"] @ t + w["readout.E.bias"])
