"""The Transformer again, one vector and one head at a time, with no cache and no masks."""

import numpy as np

from nmtviz.text.pieces import START


def softmax(scores):
    exps = np.exp(np.array(scores) - max(scores))
    return exps / exps.sum()


def run(network, source, forms, target):
    """Each step's looks, as [layer][head], and its probabilities for the next piece."""
    config, size = network.config, network.config.embedding_size
    w = {name: value.double().numpy() for name, value in network.state_dict().items()}

    def layer(name, x):
        return w[f"{name}.weight"] @ x + w.get(f"{name}.bias", 0)

    def norm(name, x):
        return (x - x.mean()) / np.sqrt(x.var() + 1e-5) * w[f"{name}.weight"] + w[f"{name}.bias"]

    def embed(piece, place):
        row = w["embedding.E.weight"][piece]
        angles = [place / 10000 ** (2 * i / size) for i in range(size // 2)]
        return row / np.sqrt(np.mean(row**2)) + [*np.sin(angles), *np.cos(angles)]

    def attend(name, x, others):
        found, looks = [], []
        for part in np.split(np.arange(size), config.heads):
            query = layer(f"{name}.W_Q", x)[part]
            keys, values = ([layer(f"{name}.W_{m}", o)[part] for o in others] for m in "KV")
            looks.append(softmax([query @ key / np.sqrt(len(part)) for key in keys]))
            found.extend(sum(a * value for a, value in zip(looks[-1], values, strict=True)))
        return layer(f"{name}.W_O", np.array(found)), looks

    def feed_forward(name, x):
        hidden = layer(f"{name}.feed_forward.W_1", norm(f"{name}.feed_forward_norm", x))
        return x + layer(f"{name}.feed_forward.W_2", np.maximum(0, hidden))

    xs = [embed(p, j) + w["embedding.forms.weight"][forms[j]] for j, p in enumerate(source)]
    among_source = []
    for name in (f"encoder.{number}" for number in range(config.encoder_layers)):
        normed = [norm(f"{name}.self_norm", x) for x in xs]
        found, looks = zip(
            *(attend(f"{name}.self_attention", x, normed) for x in normed), strict=True
        )
        xs = [feed_forward(name, x + more) for x, more in zip(xs, found, strict=True)]
        among_source.append(np.swapaxes(looks, 0, 1))
    xs = [norm("encoder_norm", x) for x in xs]

    for step in range(len(target)):  # everything so far is worked out anew
        ys = [embed(piece, i) for i, piece in enumerate([START, *target[:step]])]
        looks = {"source": among_source, "target": [], "cross": []}
        for name in (f"decoder.{number}" for number in range(config.decoder_layers)):
            normed = [norm(f"{name}.self_norm", y) for y in ys]
            for i, y in enumerate(ys):
                found, back = attend(f"{name}.self_attention", normed[i], normed[: i + 1])
                query = norm(f"{name}.cross_norm", y + found)
                more, across = attend(f"{name}.cross_attention", query, xs)
                ys[i] = feed_forward(name, y + found + more)
            looks["target"].append(back)
            looks["cross"].append(across)
        t = layer("output", norm("decoder_norm", ys[-1]))[:size]
        yield looks, softmax(w["embedding.E.weight"] @ t + w["readout.E.bias"])
