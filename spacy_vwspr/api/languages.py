"""What training chooses for a corpus's languages."""

import logging
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy.util import get_model_meta

from ..analysis.language import Languages, describe_foreign
from ..corpus.parsing import find_parser, is_parser_installed
from ..lang import get_language
from ..lang.language import Language

logger = logging.getLogger(__name__)


def readable_texts(
    texts: Sequence[str], lang: str | None, source: object
) -> tuple[Language, list[str]]:
    """The language or languages to train in, and the texts that are in them."""
    found = Languages.find(texts, lang)
    codes, each = found.to_train(source), [*map(found.of, texts)]
    logger.info("%s", found.describe())
    if others := Counter(code for code in each if code not in codes):
        logger.info(
            "Left out of training, and given no prediction: %s. For one model of them all, list "
            "them, as in `lang='%s,%s'`.",
            describe_foreign(others),
            codes[0],
            others.most_common(1)[0][0],
        )
    return get_language(*codes), [
        text for text, code in zip(texts, each, strict=True) if code in codes
    ]


def choose_parser(language: Language, given: str | os.PathLike[str] | None) -> str | None:
    """English needs its parser. Another language does without, unless it is installed."""
    name = os.fspath(given) if given else language.parser
    if name and (given or language.is_english or is_parser_installed(name)):
        folder = find_parser(name)
        if not language.is_english:
            logger.info(
                "The model will hold the parser %s. Its licence: %s.", name, licence_of(folder)
            )
        return name
    remedy = f"For those, run: vwspr get-parser {name} ({language.parser_licence})."
    logger.info(
        "There is no parser for %s, so the model has `doc.cats` but no opinion words. %s",
        language.name,
        remedy if name else "For those, name one with `parser=`.",
    )
    return None


def licence_of(parser: os.PathLike[str]) -> str:
    return str(get_model_meta(Path(parser)).get("license") or "not stated")
