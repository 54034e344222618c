"""Runs in eole's environment: times beam search at fixed output lengths, for peer.translate."""

import json
import sys
import time

from eole.config.run import PredictConfig
from eole.inference_engine import InferenceEnginePY

config = PredictConfig(
    model_path="model",
    src="unused",
    beam_size=5,
    batch_type="sents",
    batch_size=1000,
    max_length_ratio=0,
    gpu_ranks=[],
    compute_dtype=sys.argv[1],
)
engine = InferenceEnginePY(config)
seconds = []
for sentences, length in json.load(sys.stdin):
    settings = {"min_length": length, "max_length": length}
    began = time.perf_counter()
    outputs = engine.infer_list(sentences, settings=settings)[2]
    seconds.append(time.perf_counter() - began)
    assert abs(len(outputs[0][0].split()) - length) <= 1
print(json.dumps(seconds))
