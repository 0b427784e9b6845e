from pathlib import Path
from typing import Annotated

from typer import Option

from ..util.files import require_text_output, write_text
from .console import print_table, say
from .options import CorpusPath, Encoding, KeywordsFile, Kind, Lang, Sheet, TextColumns
lazy from ..analysis.advice import Advice, advise
lazy from ..analysis.language import Languages
lazy from ..api.proposing import usual_knowledge
lazy from ..corpus.reading import Corpus
lazy from ..corpus.survey import survey
lazy from ..supervision.keywords import KEYWORDS_ADVICE, Keywords
lazy from ..supervision.label_set import LabelSet


def keywords(
    corpus: CorpusPath,
    keywords: KeywordsFile = None,
    kind: Kind = None,
    text_columns: TextColumns = None,
    lang: Lang = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the keywords and suggestions here.")
    ] = None,
    suggestions: Annotated[int, Option(min=0, help="How many to make for each class.")] = 10,
) -> None:
    """Show how keywords fit a corpus, and suggest more."""

    reviews = Corpus(corpus, text_columns or [], encoding=encoding, sheet=sheet)
    size = survey(reviews)
    reviews.require_text()
    languages = Languages.find(size.sample, lang)
    knowledge = usual_knowledge(languages.to_train(reviews))
    given = Keywords.from_file(keywords, knowledge.language)
    label_set = LabelSet.of(given, kind, knowledge)
    if output is not None:
        require_text_output(output, [corpus, keywords], KEYWORDS_ADVICE)
    reviews.announce(languages.describe(), label_set.describe())
    texts = (review.text for review in reviews.with_text())
    advice = advise(texts, size.words, given, label_set, knowledge, suggestions)
    _print_coverage(advice)
    say("", *advice.to_yaml().splitlines())
    if output is not None:
        write_text(output, advice.to_yaml())
        print(f"\nWrote the keywords file {output}.")


def _print_coverage(advice: Advice) -> None:
    print(f"{advice.covered / advice.total:.0%} of the {advice.total:,} reviews hold a keyword.")
    print_table(
        ("label", "keyword", "reviews", "coverage", "conflicts", "agreement"),
        [
            (
                item.label,
                item.phrase,
                f"{item.count:,}",
                f"{item.count / advice.total:.1%}",
                f"{item.conflicts:,}",
                "-" if item.agreement is None else f"{item.agreement:.0%}",
            )
            for item in advice.coverage
        ],
    )
    print(f"Conflicts: {advice.conflicted:,} reviews hold keywords of more than one class.")
    for first, second, count in advice.clashes[:5]:
        say(f"  {first} + {second}: {count:,}")
    if unseen := [item.phrase for item in advice.coverage if not item.count]:
        say(f"Never occur: {', '.join(unseen)}")
    if misleading := [item.phrase for item in advice.coverage if item.is_misleading]:
        say(f"Found mostly in reviews of another class: {', '.join(misleading)}")
