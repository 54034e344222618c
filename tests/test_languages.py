"""Chinese, Spanish, and telling which language a text is in."""

from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support import SHOUTED, TINY, TOP, Parsed, toy_chinese

from nmtviz import Edits
from nmtviz.corpus import names, noise, numbers
from nmtviz.corpus.grammar import grammar_of
from nmtviz.decoding.translator import Translator
from nmtviz.figures import answer, layout, marking
from nmtviz.lesson import examples, languages
from nmtviz.lesson.growing import stages
from nmtviz.model.building import build
from nmtviz.model.config import ModelConfig
from nmtviz.screens import tabs
from nmtviz.store import checkpoint
from nmtviz.store.card import Card
from nmtviz.text import chinese, offensive
from nmtviz.text.labels import Labels
from nmtviz.text.vocabulary import Vocabulary
from nmtviz.text.words import length
from nmtviz.training.recipe import read_recipe


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn([*toy_chinese(), ("A long neck, a deer.", "长，颈，鹿。")], 800)


@pytest.fixture(scope="module")
def untrained(vocabulary):
    torch.manual_seed(0)
    network = build(ModelConfig(**TINY), len(vocabulary)).eval()
    network.readout.E.bias.data = torch.from_numpy(vocabulary.counts[1] + 0.01).log()
    return Translator(checkpoint.Checkpoint(network, vocabulary, Card(["English", "Chinese"])))


def test_chinese_is_shown_in_words_even_where_pieces_are_characters(vocabulary):
    encoded = vocabulary.encode("老师昨天在公园看见了长颈鹿。")
    assert Labels(encoded).words[:-1] == "老师 昨天 在 公园 看见 了 长颈鹿 。".split()  # noqa: SIM905
    assert Labels(encoded, by_piece=True).words[-5:-2] == ["长", "颈", "鹿"]
    assert vocabulary.decode(encoded.ids, encoded.forms).text == encoded.text


def test_traditional_characters_are_the_same_pieces_and_stay_as_typed(untrained, tmp_path):
    checkpoint.save(untrained.stored, tmp_path / "model")
    stored = checkpoint.load(tmp_path / "model").vocabulary
    old, new = (
        stored.encode("我們的媽媽在學校買了雞蛋。"),
        stored.encode("我们的妈妈在学校买了鸡蛋。"),
    )
    assert (old.ids, old.forms, old.spans) == (new.ids, new.forms, new.spans)
    assert "學校" in Labels(old).words


def test_a_corpus_in_traditional_characters_keeps_them():
    own = Vocabulary.learn([("Our school.", "我們的學校。")] * 9, 400)
    assert own.decode(*own.pieces("我們的學校。")).text == "我們的學校。"


def test_the_tree_has_the_guesses_words_and_chinese_can_follow_a_whole_word(untrained):
    result = untrained.translate("Tom ate fish.")
    for node in (node for node in result.tree if node.hypothesis is not None):
        path = [node]
        while path[-1].parent >= 0:
            path.append(result.tree[path[-1].parent])
        assert [each.word for each in path[::-1]] == result.hypotheses[node.hypothesis].words
    assert untrained.vocabulary.may_start_word[untrained.encode("老师吃了鱼").ids[-2]]
    prefix = untrained.encode("老师").ids[:-1]
    edited = untrained.translate("Tom ate fish.", edits=Edits(prefix, whole_word=True))
    assert edited.text.startswith("老师")


def test_pinyin_reads_a_character_as_its_word_does(untrained):
    assert chinese.pinyin("银行A行走") == ["yín", "háng", "", "xíng", "zǒu"]
    guess = untrained.force("Tom", "Tom在学校。").hypotheses[0]
    assert Parsed(answer.pinyin(guess)).text.split() == ["Tom", "zài", "xuéxiào", "。"]


@pytest.mark.parametrize(
    ("text", "character", "syllables"),
    [
        ("她的头发很长，孩子长得快。", "长", "cháng zhǎng"),
        ("校长坐在长椅上。", "长", "zhǎng cháng"),
        ("我得跑得快，才能得到它。", "得", "děi de dé"),
        ("他慢慢地坐在地上。", "地", "de dì"),
        ("我只想要3只猫。", "只", "zhǐ zhī"),
        ("他还没还钱。", "还", "hái huán"),
        ("这是第一个，也是第一次。", "一", "yī yī"),
        ("教授教我们。", "教", "jiào jiāo"),
    ],
)
def test_pinyin_reads_a_character_as_its_sentence_does(text, character, syllables):
    read = zip(text, chinese.pinyin(text), strict=True)
    assert [said for each, said in read if each == character] == syllables.split()


def test_a_picture_reads_each_word_beside_its_neighbours():
    words = ["他", "长", "得", "高", ",", "路", "很", "长", "[end]"]
    for boxes in (layout.row(words, 900, 0, 0), layout.down((words, words)).targets):
        assert "|".join(box.said for box in boxes) == "tā|zhǎng|de|gāo||lù|hěn|cháng|"


@given(st.text("长得地只 a\n，3𠀀〇々\u3000", max_size=8))
def test_pinyin_has_an_entry_for_every_character(text):
    assert len(chinese.pinyin(text)) == len(text)


def test_lengths_stages_and_differences_count_words():
    text = "我的朋友昨天在公园看见了老师然后他们一起去商店买了苹果和面包。"
    assert length("老师昨天在公园看见了长颈鹿。") == 7
    ends = {len(text[: text.index(word) + 1]) for word in ("朋友", "公园", "商店", "苹果", "一起")}
    assert len(stages(text)) >= 3
    assert not ends & {len(stage) - 1 for stage in stages(text)}
    assert marking.text_against("老师买了苹果", "老师买了面包").count("<mark>苹果</mark>") == 1


@pytest.mark.parametrize(
    ("language", "text", "masked"),
    [
        ("Chinese", "你这个王八蛋！", "你这个•••！"),
        ("Chinese", "出口交易和他妈妈的体操", "出口交易和他妈妈的体操"),
        ("Chinese", "他说fuck了", "他说••••了"),
        ("Spanish", "¡Qué mierda de computadora!", "¡Qué •••••• de computadora!"),
    ],
)
def test_offensive_words(language, text, masked):
    assert offensive.masked(text, language) == masked
    assert offensive.found_in(text, language) == (text != masked)


@pytest.mark.parametrize("reverse", [False, True])
def test_a_transliterated_name_is_swapped_on_both_sides(reverse):
    pairs = [*toy_chinese(), *[("We met Tom.", "我们见了汤姆。")] * 3]
    pairs += [("We met Ngozi.", "我们见了恩戈齐。"), ("We met Bartholomew.", "我们见了巴塞洛缪。")]
    swapper, random = names.Swapper([p[::-1] if reverse else p for p in pairs]), Random(0)
    pair = ("Tom has 23 books.", "汤姆有23本书。")
    pair = pair[::-1] if reverse else pair
    copied = []
    for _ in range(40):
        new = swapper.replacements(pair, random)
        english, other = names.replaced(pair, new)[:: -1 if reverse else 1]
        assert english == f"{new['Tom']} has {new['23']} books."
        assert other == f"{new['汤姆']}有{new['23']}本书。"
        copied.append(new["Tom"] == new["汤姆"])
    assert all(copied) != reverse  # only a Chinese source gets Chinese names, to spell in pinyin


def test_numbers_and_joined_sentences_need_no_spaces():
    ((source, target),) = numbers.carried(("It weighs 3.5 kilos.", "它重3.5公斤。"))
    assert source[0] == target[0] == "3.5"
    assert noise.join([("Hi!", "你好！"), ("Go.", "走。")]) == ("Hi! Go.", "你好！走。")


@pytest.mark.parametrize(
    ("word", "part", "form", "wanted"),
    [
        ("canción", "n", "plural", "canciones"),
        ("luz", "n", "plural", "luces"),
        ("rojo", "adj", "f plural", "rojas"),
        ("verde", "adj", "f", "verde"),
        ("hablar", "v", "they", "hablan"),
        ("contar", "v", "third", None),
    ],
)
def test_spanish_endings(word, part, form, wanted):
    assert grammar_of("Spanish").inflect(word, part, form) == wanted


@pytest.mark.parametrize("path", sorted(TOP.glob("checkpoints/??-??-*.toml")), ids=lambda p: p.stem)
def test_each_recipes_languages_have_examples(path):
    pair = read_recipe(path).languages
    assert len(examples.menu(pair)) >= 3
    assert examples.probes("", pair)[0][0] in examples.menu(pair).values()


def test_another_bundled_language_is_recognised_and_one_click_switches(scene):
    french = scene(text="Où est la gare, s'il vous plaît ?")
    assert Parsed(tabs.headline(french)).text.count("This looks like French") == 1
    there = french.at(french.after({"reader": 1}))
    assert (there.view.model, there.view.text) == ("fr-en-attention", french.view.text)
    assert there.better_reader is None
    assert scene(model="fr-en-attention").better_reader.name == "en-fr-attention"
    assert scene(model="dates").better_reader is None


@pytest.mark.parametrize("reads", ["en-fr", "en-zh", "fr-en", "es-en", "zh-en"])
def test_each_language_is_told_from_each_other(scene, reads):
    typed = {"English": "Where is my black cat?", "French": "Pourquoi mon chat dort-il ?"}
    typed |= {"Spanish": "¿Dónde está mi gato?", "Chinese": "謝謝你"}
    for language, text in typed.items():
        shown = scene(model=f"{reads}-attention", text=text)
        assert (shown.better_reader or shown.model).card.languages[0] == language


def test_english_with_names_and_loan_words_is_not_taken_for_another_language(scene):
    loans = ["I had déjà vu.", "Pierre lives in Paris.", "I ate a croissant at the café.", "Taxi"]
    loans += ["I love piña colada", "I love 寿司", "Juan eats tacos in Los Angeles.", "No no no."]
    shelf, model = scene().shelf, scene().model
    assert [t for t in SHOUTED + loans if languages.better_reader(shelf, model, t)] == []
