"""Other sentiment classifiers, each as a function from texts to labels."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

lazy from datasets import Dataset
lazy from sentence_transformers import SentenceTransformer
lazy from sentence_transformers.sentence_transformer import modules
lazy from setfit import SetFitModel, Trainer, TrainingArguments
lazy from sklearn.linear_model import LogisticRegression
lazy from textblob import TextBlob
lazy from transformers import pipeline
lazy from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from spacy_vwspr.supervision.keywords import Keywords
from spacy_vwspr.supervision.teacher import Teacher

Classifier = Callable[[Sequence[str]], list[str]]
# A whole epoch of its pairs for 32 labels, and a tenth of one for 100.
_SETFIT_STEPS = 48
DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


def vader() -> Classifier:

    analyser = SentimentIntensityAnalyzer()
    return lambda texts: [_label(analyser.polarity_scores(text)["compound"]) for text in texts]


def textblob() -> Classifier:

    return lambda texts: [_label(TextBlob(text).sentiment.polarity) for text in texts]


def distilbert(batch_size: int) -> Classifier:
    """The Hugging Face pipeline, given texts sorted by length so that it pads little."""

    classify = pipeline("text-classification", DISTILBERT, device="cpu")

    def run(texts: Sequence[str]) -> list[str]:
        ordered = sorted(texts, key=len)
        results = classify(ordered, batch_size=batch_size, truncation=True)
        labels = {text: result["label"] for text, result in zip(ordered, results, strict=True)}
        return [labels[text].lower() for text in texts]

    return run


def setfit(texts: Sequence[str], labels: Sequence[str]) -> Classifier:
    """On the same teacher, with its defaults but for the number of steps."""
    encoder = modules.Transformer(str(Teacher().folder))
    pooling = modules.Pooling(encoder.auto_model.config.hidden_size)
    body = SentenceTransformer(modules=[encoder, pooling, modules.Normalize()], device="cpu")
    model = SetFitModel(body, LogisticRegression())
    pairs = Dataset.from_dict({"text": [f"query: {text}" for text in texts], "label": list(labels)})
    with tempfile.TemporaryDirectory() as scratch:
        settings = TrainingArguments(
            scratch,
            max_steps=_SETFIT_STEPS,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        Trainer(model=model, args=settings, train_dataset=pairs).train()
    return lambda new: [str(label) for label in model.predict([f"query: {text}" for text in new])]


def teacher_alone(keywords_path: str | None, cache: Path) -> Classifier:
    """The class whose keywords lie nearest to the whole review, with no training."""
    teacher, keywords = Teacher(max_tokens=0, cache=cache), Keywords.from_file(keywords_path)
    prototypes = teacher.prototypes(keywords)
    return lambda texts: [
        keywords.labels[i] for i in (teacher.embed(texts) @ prototypes.T).argmax(1)
    ]


def _label(polarity: float) -> str:
    return "positive" if polarity >= 0 else "negative"
