"""From a config to an untrained model."""

from nmtviz.model.config import ModelConfig
from nmtviz.model.network import Network
from nmtviz.model.transformer import Transformer

AnyNetwork = Network | Transformer


def build(config: ModelConfig, pieces: int) -> AnyNetwork:
    return Transformer(config, pieces) if config.is_transformer else Network(config, pieces)
