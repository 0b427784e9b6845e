from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Option

from ..files import require_text_output, write_text
from .console import one_line, print_table, say
from .options import (
    Cascade,
    CorpusPath,
    Encoding,
    GpuId,
    LabelColumn,
    LabelScale,
    Model,
    Scheduler,
    Sheet,
    TextColumns,
)
lazy from ..corpus.reading import Corpus
lazy from ..corpus.writing import as_json
lazy from ..workers import use_scheduler
lazy from ..workflow.evaluation import Evaluation, Labelled, evaluate_corpus
lazy from ..workflow.loading import load_pipeline
lazy from ..workflow.prediction import score_texts


def evaluate(
    model: Model,
    corpus: CorpusPath,
    text_columns: TextColumns = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    label_scale: LabelScale = None,
    label_column: LabelColumn = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Also write JSON here.")] = None,
    examples: Annotated[int, Option(min=0, help="Also show this many predictions.")] = 0,
    allow_unlabelled: Annotated[
        bool, Option("--allow-unlabelled", help="With no gold labels, give the predicted shares.")
    ] = False,
    cascade: Cascade = None,
    gpu_id: GpuId = -1,
    scheduler: Scheduler = None,
) -> None:
    """Score a pipeline against gold labels: macro-F1, each class, and the confusion matrix."""

    reviews = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    nlp = load_pipeline(model, parse=False, cascade=cascade, gpu_id=gpu_id)
    source = Labelled.read(nlp, reviews, label_column, label_scale, required=not allow_unlabelled)
    if output is not None:
        require_text_output(output, [corpus], '"predicted_shares"')
    source.announce()
    with use_scheduler(scheduler):
        result = evaluate_corpus(nlp, source)
    metrics = result.to_dict() | {"input": source.account()}
    if result.scored:
        _print_scores(result)
    shares = metrics["predicted_shares"]
    say("Predicted: " + ", ".join(f"{share:.1%} {label}" for label, share in shares.items()))
    if texts := [review.text for review in islice(reviews.with_text(), examples)]:
        shown = zip(texts, score_texts(nlp, texts), strict=True)
        rows = [(result.labels[s.argmax()], f"{s.max():.2f}", one_line(t, 70)) for t, s in shown]
        print_table(("prediction", "score", "review"), rows)
    if output is not None:
        write_text(output, as_json(metrics, indent=2) + "\n")


def _print_scores(result: Evaluation) -> None:
    confusion = result.confusion
    print(f"Macro-F1           {confusion.macro_f1:.4f}")
    print(f"Accuracy           {confusion.accuracy:.4f}")
    print(f"Calibration error  {result.calibration.error:.4f}")
    if result.rank_correlation is not None:
        print(f"Rank correlation   {result.rank_correlation:.4f}, of expected and gold ratings")
    print(f"Reviews scored     {confusion.counts.sum():,}")
    if result.unlabelled:
        print(f"Left out           {result.unlabelled:,}, with a blank label or a middle rating")
    print_table(
        ("class", "precision", "recall", "F1", "reviews"),
        [
            (label, *(f"{scores[key]:.4f}" for key in "prf"), scores["support"])
            for label, scores in confusion.per_class.items()
        ],
    )
    print_table(
        ("confusion: gold \\ predicted", *confusion.labels),
        [(label, *row) for label, row in zip(confusion.labels, confusion.counts, strict=True)],
    )
