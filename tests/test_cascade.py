"""The accuracy preset. Most tests use a tiny random transformer, which needs no download."""

import json
import pickle
import shutil

import numpy as np
import pytest
import spacy
import srsly
import torch
from transformers import BertConfig, BertModel, BertTokenizer

from spacy_vwspr import explain
from spacy_vwspr.api.presets import INITIALIZE, Preset
from spacy_vwspr.api.training import train_classifier
from spacy_vwspr.errors import VwsprError
from spacy_vwspr.lang.spelling import split_words
from spacy_vwspr.supervision.embedding import Embedder
from spacy_vwspr.textcat import find_textcat

pytestmark = pytest.mark.filterwarnings("ignore:No training Doc is parsed")
MODEL = "components.vwspr_textcat.model"


@pytest.fixture(scope="module")
def tiny(texts, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    words = sorted({word for text in texts for word in split_words(text)})
    vocab = {word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
    BertTokenizer(vocab=vocab).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 48, "intermediate_size": 16, "max_position_embeddings": 64}
    BertModel(BertConfig(vocab_size=len(vocab) + 1, num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


@pytest.fixture(scope="module")
def train(tiny, examples_path):
    def run(overrides=None):
        settings = {"paths.train": str(examples_path), f"{INITIALIZE}.teacher.name": tiny}
        settings |= {"training.max_steps": 6, "training.eval_frequency": 6}
        settings["components.vwspr_textcat.objective.pretrain_steps"] = 2
        return train_classifier(Preset.named("accuracy").config(settings | (overrides or {})))

    return run


@pytest.fixture(scope="module")
def saved(train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cascade")
    train().to_disk(folder)
    return folder


@pytest.fixture
def read(monkeypatch):
    """Every text that a transformer reads."""
    seen, call = [], Embedder.windows

    def recording(self, texts, **options):
        seen.extend(texts)
        return call(self, texts, **options)

    monkeypatch.setattr(Embedder, "windows", recording)
    return seen


def load(folder, share):
    return spacy.load(folder, config={f"{MODEL}.cascade": share})


def positives(nlp, texts, **options):
    return np.array([doc.cats["positive"] for doc in nlp.pipe(texts, **options)])


def test_training_reads_no_review_twice(train, read, texts):
    train()
    reviews = [text for text in read if text in texts]
    assert sorted(reviews) == sorted(set(texts))


@pytest.mark.parametrize("share", [0.0, 0.2, 0.6, 1.0])
def test_one_setting_moves_the_cascade(saved, read, texts, share):
    positives(load(saved, share), texts)
    assert len(read) / len(texts) == pytest.approx(share, abs=0.12 if 0 < share < 1 else 0)


def test_the_transformer_reads_the_least_sure(saved, read, texts):
    alone = positives(load(saved, 0), texts)
    joined = positives(spacy.load(saved), texts)
    is_read, margins = np.isin(texts, read), np.abs(alone - 0.5)
    assert margins[is_read].max() < margins[~is_read].min()
    assert ((alone != joined) == is_read).all()


def test_scores_never_depend_on_the_batch(saved, texts):
    nlp, mixed = load(saved, 1), ["", "ok", " ".join(texts[:30]), *texts[:40]]
    one_by_one = positives(nlp, mixed, batch_size=1)
    assert positives(nlp, mixed, batch_size=64) == pytest.approx(one_by_one, abs=1e-5)
    assert one_by_one[0] == 0.5
    assert (positives(pickle.loads(pickle.dumps(nlp)), mixed, batch_size=1) == one_by_one).all()


IN_TWO_PROCESSES = """
import copy, multiprocessing, sys, spacy

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    nlp = spacy.load(sys.argv[2], config={"components.vwspr_textcat.model.cascade": 1.0})
    transformer = nlp.get_pipe("vwspr_textcat").model.embedder.model
    layers = transformer.encoder.layer
    layers.extend([copy.deepcopy(layers[0]) for _ in range(23)])
    transformer.config.num_hidden_layers = len(layers)
    texts = 4 * ["A great room", "An awful bed", "The staff were rude " * 12]
    one, two = (
        [round(doc.cats["positive"], 2) for doc in nlp.pipe(texts, batch_size=3, n_process=count)]
        for count in (1, 2)
    )
    print(one == two, len(transformer.state_dict()) > 350)
"""


def test_two_processes_with_a_deep_transformer(python, saved, start_method, tmp_path):
    (tmp_path / "run.py").write_text(IN_TWO_PROCESSES)
    assert python(tmp_path / "run.py", start_method, saved, OMP_NUM_THREADS="2") == "True True\n"


def test_a_long_review_is_read_whole(saved, texts):
    embedder, windows = find_textcat(spacy.load(saved)).model.embedder, []
    embedder.model.register_forward_pre_hook(
        lambda _, __, inputs: windows.extend(inputs["input_ids"].tolist()), with_kwargs=True
    )
    text = " ".join(texts[:40])
    embedder([text])
    opening, *expected, closing = embedder.tokenizer(text)["input_ids"]
    windows = [[token for token in window if token] for window in windows]
    assert all((window[0], window[-1]) == (opening, closing) for window in windows)
    assert sorted(token for window in windows for token in window[1:-1]) == sorted(expected)


def test_docs_stay_small_and_explanations_add_up(saved, texts):
    nlp = load(saved, 1)
    doc = nlp(texts[0])
    assert len(doc.to_bytes()) < len(nlp.make_doc(texts[0]).to_bytes()) + 100
    result = explain(nlp, doc, "positive")
    total = result.baseline + sum(item.weight for item in result.contributions)
    assert total == pytest.approx(np.log(doc.cats["positive"] / doc.cats["negative"]), abs=1e-4)


@pytest.mark.parametrize("fine_tune", [False, True])
def test_the_transformer_is_frozen_unless_fine_tuned(train, tiny, fine_tune, texts, tmp_path):
    nlp = train({f"{MODEL}.fine_tune": fine_tune})
    after = find_textcat(nlp).model.embedder.model.embeddings.word_embeddings.weight
    before = BertModel.from_pretrained(tiny).embeddings.word_embeddings.weight.to(after.dtype)
    assert torch.equal(before, after) != fine_tune
    nlp.to_disk(tmp_path)
    assert positives(spacy.load(tmp_path), texts) == pytest.approx(positives(nlp, texts), abs=0.05)


def test_a_model_that_asks_to_run_code_is_refused(saved, tmp_path):
    path = shutil.copytree(saved, tmp_path / "model") / "vwspr_textcat" / "model"
    stored = srsly.msgpack_loads(path.read_bytes())
    shims = stored["shims"][[node["name"] for node in stored["nodes"]].index("hf-pytorch")]
    shim = srsly.msgpack_loads(shims[0])
    shim["tokenizer"]["kwargs"]["trust_remote_code"] = True
    shims[0] = srsly.msgpack_dumps(shim)
    path.write_bytes(srsly.msgpack_dumps(stored))
    with pytest.raises(VwsprError, match="run code"):
        spacy.load(tmp_path / "model")


def test_mistakes(vwspr, saved, examples_path, tmp_path):
    vwspr("predict", saved, examples_path, "--cascade", 20, fails="between 0 (never) and 1")
    vwspr("predict", "starter", examples_path, "--cascade", 1, fails="--preset accuracy")
    options = "-o", tmp_path / "model", "--preset", "accuracy", "--no-teacher"
    vwspr("train", examples_path, *options, fails="Leave out --no-teacher")


@pytest.mark.usefixtures("brief")
def test_the_real_preset_trains_and_loads_offline(
    vwspr, python, teacher, examples_path, cache, tmp_path
):
    model, scores = tmp_path / "model", tmp_path / "scores.json"
    vwspr("train", examples_path, "-o", model, "--preset", "accuracy", "--cache", cache)
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    python("-m", "spacy_vwspr", "evaluate", model, examples_path, "-o", scores, **offline)
    assert json.loads(scores.read_text())["macro_f1"] > 0.88
