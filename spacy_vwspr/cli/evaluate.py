import json
from pathlib import Path
from typing import Annotated

from typer import Option

from ..files import require_file_output, write_text
from .console import one_line, print_table
from .options import Cascade, CorpusPath, GpuId, LabelColumn, Model, Scheduler, TextColumns
lazy from ..corpus.reading import Corpus
lazy from ..textcat import find_textcat
lazy from ..workers import use_scheduler
lazy from ..workflow.evaluation import Evaluation, evaluate_file
lazy from ..workflow.loading import load_pipeline


def evaluate(
    model: Model,
    corpus: CorpusPath,
    text_columns: TextColumns = None,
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

    if output is not None:
        require_file_output(output, corpus)
    source = Corpus(corpus, text_columns or [])
    nlp = load_pipeline(model, parse=False, cascade=cascade, gpu_id=gpu_id)
    labels = find_textcat(nlp).labels
    with use_scheduler(scheduler):
        result, reviews, scores = evaluate_file(
            nlp, source, label_column, require_gold=not allow_unlabelled
        )
    predicted = scores.argmax(axis=1)
    shares = {label: float((predicted == i).mean()) for i, label in enumerate(labels)}
    if result is not None:
        _print_scores(result)
    print("Predicted:", ", ".join(f"{share:.1%} {label}" for label, share in shares.items()))
    if examples:
        shown = zip(reviews[:examples], predicted, scores.max(axis=1), strict=False)
        rows = [(labels[best], f"{score:.2f}", one_line(r.text, 70)) for r, best, score in shown]
        print_table(("prediction", "score", "review"), rows)
    if output is not None:
        metrics = (result.to_dict() if result else {}) | {"predicted_shares": shares}
        write_text(output, json.dumps(metrics, indent=2) + "\n")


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
