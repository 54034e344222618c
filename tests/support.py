"""Small models and other things that several test files need."""

import base64
import gzip
import io
import json
import time
from dataclasses import fields
from functools import cache
from html.parser import HTMLParser
from itertools import accumulate, product
from pathlib import Path

import openpyxl
import psutil
import pytest
import torch

from nmtviz.lesson import examples
from nmtviz.model.building import build
from nmtviz.model.config import PRESETS, ModelConfig
from nmtviz.runtime import devices
from nmtviz.store.card import Card
from nmtviz.store.checkpoint import Checkpoint
from nmtviz.text.vocabulary import Vocabulary
from nmtviz.training.batches import Example
from nmtviz.training.recipe import Data, Recipe

TOP = Path(__file__).parent.parent
needs_bfloat16 = pytest.mark.skipif(
    not devices.gains_from_bfloat16(devices.CPU), reason="the product uses no bfloat16 on this CPU"
)
SHOUTED = (TOP / "tests/fixtures/shouted.txt").read_text(encoding="utf-8").splitlines()
FRENCH = ["English", "French"]
MENU, PROBES = examples.menu(FRENCH), examples.probes("", FRENCH)
LONG = MENU["A long sentence"]
TINY = {"embedding_size": 8, "encoder_size": 5, "decoder_size": 7, "attention_size": 4}
CHOICES = {
    f"{spec.name}={option}": ModelConfig().changed(**{spec.name: option})
    for spec in fields(ModelConfig)
    for option in list(spec.metadata["options"])[1:]
} | {name: PRESETS[name] for name in ("attention", "paper", "tutorial")}
AWKWARD = [
    "the cat saw the dog and the bird",
    "1E1 2A1 2024 3.5",
    "It costs $5 or $10 *each*, _really_",
    "<s>old</s> <b>new</b> <img src=x> [a](b) :red[c]",
    "=1+1 is two, -5 degrees @home",
    "Wait…  what‼ I don’t know cafe\u0301",
    "I love 🍕 and 寿司 ^^",
]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def unpacked(page):
    """The screens of an exported file."""
    (packed,) = (at["data-packed"] for _, at in Parsed(page).tags if "data-packed" in at)
    whole = json.loads(gzip.decompress(base64.b64decode(packed)))
    return [
        "".join(whole["parts"][place] for place in accumulate(hops)) for hops in whole["screens"]
    ]


@cache
def vocabulary():
    return Vocabulary.learn([("The black cat sleeps.", "Le chat noir dort.")] * 9, 400)


def untrained(config=PRESETS["attention"], seed=0, sizes=TINY):
    torch.manual_seed(seed)
    network = build(config.at_size_of(ModelConfig(**sizes)), len(vocabulary())).eval()
    for parameter in network.parameters():  # so that no bias or gain hides behind 0 or 1
        parameter.data += 0.3 * torch.randn_like(parameter)
    return Checkpoint(network, vocabulary(), Card())


def examples_of(pairs):
    return [Example.of(pair, vocabulary()) for pair in pairs]


def small_recipe(**changes):
    model = ModelConfig(**dict.fromkeys(TINY, 16))
    settings = {"vocabulary_size": 600, "tokens": 3000, "batch_tokens": 300, "learning_rate": 0.008}
    return Recipe([Data(task="dates")], model, ["date", "standard form"], **settings | changes)


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def toy_chinese():
    """Pairs from a small grammar, in which time and place come before the verb."""
    who = {"My friend": "我的朋友", "The teacher": "老师", "The doctor": "医生", "Tom": "汤姆"}
    who |= {"The student": "学生", "Mary": "玛丽", "Our mother": "我们的妈妈"}
    did = {"ate": "吃了", "bought": "买了", "saw": "看见了", "sold": "卖了", "found": "找到了"}
    what = {"apples": "苹果", "noodles": "面条", "bread": "面包", "eggs": "鸡蛋", "fish": "鱼"}
    where = {"": "", " at school": "在学校", " in the park": "在公园", " in the shop": "在商店"}
    when = {"": "", " yesterday": "昨天", " today": "今天"}
    return [
        (f"{a} {b} {c}{d}{e}.", f"{who[a]}{when[e]}{where[d]}{did[b]}{what[c]}。")
        for a, b, c, d, e in product(who, did, what, where, when)
    ]
