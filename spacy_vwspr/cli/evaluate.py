from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from .console import one_line, print_table, say
from .options import (
    Cascade,
    CorpusPath,
    Encoding,
    GpuId,
    LabelColumn,
    LabelledSheet,
    LabelScale,
    Lang,
    Model,
    Scheduler,
    Sheet,
    TextColumns,
)
lazy from ..analysis.language import describe_foreign
lazy from ..api import evaluation as api


def evaluate(
    model: Model,
    corpus: CorpusPath,
    labelled: LabelledSheet = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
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

    scores = api.evaluate(
        model,
        corpus,
        output,
        labelled=labelled or None,
        text_column=text_columns,
        lang=lang,
        encoding=encoding,
        sheet=sheet,
        label_column=label_column,
        label_scale=label_scale,
        allow_unlabelled=allow_unlabelled,
        examples=examples,
        cascade=cascade,
        gpu_id=gpu_id,
        scheduler=scheduler,
    )
    if "macro_f1" in scores:
        _print_scores(scores)
    shares = scores["predicted_shares"]
    say("Predicted: " + ", ".join(f"{share:.1%} {label}" for label, share in shares.items()))
    if scores["unknown"]:
        say(f"No share counts the {scores['unknown']:,} with no word that the model knows.")
    if others := scores["other_languages"]:
        say(
            f"Nothing counts those that the model cannot read: {describe_foreign(Counter(others))}."
        )
    if "audit" in scores:
        _print_audit(scores["audit"], scores["audit_note"])
    if shown := scores.get("examples"):
        rows = [(row["label"], f"{row['score']:.2f}", one_line(row["text"], 70)) for row in shown]
        print_table(("prediction", "score", "review"), rows)


def _print_audit(audit: dict[str, Any] | None, note: str) -> None:
    if audit:
        figures = {f"true share of {label}": own for label, own in audit["shares"].items()}
        print_table(
            ("audit", "estimate", "95% interval"),
            [
                (name, f"{own['estimate']:.1%}", f"{own['low']:.1%} to {own['high']:.1%}")
                for name, own in ({"accuracy": audit["accuracy"]} | figures).items()
            ],
        )
    say(note)


def _print_scores(scores: dict[str, Any]) -> None:
    print(f"Macro-F1           {scores['macro_f1']:.4f}")
    print(f"Accuracy           {scores['accuracy']:.4f}")
    print(f"Calibration error  {scores['calibration_error']:.4f}")
    if scores["rank_correlation"] is not None:
        print(f"Rank correlation   {scores['rank_correlation']:.4f}, of expected and gold ratings")
    print(f"Reviews scored     {scores['scored']:,}")
    if scores["unlabelled"]:
        print(f"Left out           {scores['unlabelled']:,}, with a blank label or a middle rating")
    print_table(
        ("class", "precision", "recall", "F1", "reviews"),
        [
            (label, *(f"{own[key]:.4f}" for key in "prf"), own["support"])
            for label, own in scores["per_class"].items()
        ],
    )
    print_table(
        ("confusion: gold \\ predicted", *scores["labels"]),
        [(label, *row) for label, row in zip(scores["labels"], scores["confusion"], strict=True)],
    )
