"""What training chooses for a corpus's languages."""

import importlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from spacy.util import get_model_meta, get_package_path

from ..analysis.language import Languages, describe_foreign
from ..corpus.parsing import find_parser, is_parser_installed
from ..errors import VwsprError
from ..lang import get_language
from ..lang.language import Language


def readable_texts(
    texts: Sequence[str], lang: str | None, source: object
) -> tuple[Language, list[str], str]:
    """The language or languages to train in, the texts that are in them, and that in words."""
    found = Languages.find(texts, lang)
    codes, each, said = found.to_train(source), [*map(found.of, texts)], found.describe()
    if others := Counter(code for code in each if code not in codes):
        said += (
            f" Left out, as in another language: {describe_foreign(others)}. For one model of them "
            f"all, list them, as in `lang='{codes[0]},{others.most_common(1)[0][0]}'`."
        )
    kept = [text for text, code in zip(texts, each, strict=True) if code in codes]
    return get_language(*codes), kept, said


def choose_parser(language: Language, given: str | os.PathLike[str] | None) -> str | None:
    """English needs its parser. Another language does without, unless it is installed."""
    name = os.fspath(given) if given else language.parser
    if name and (given or language.is_english or is_parser_installed(name)):
        if (own := get_model_meta(find_parser(name))["lang"]) not in (*language.codes, "xx"):
            raise VwsprError(
                f"The parser '{name}' is for {get_language(own).name}, and the reviews are in "
                f"{language.name}. Name another with `parser=`, or leave it out."
            )
        return name
    return None


def describe_parser(language: Language, name: str | None) -> str:
    if name:
        return f"The model will hold the parser {name}. Its licence: {licence_of(name)}."
    remedy = f"run: vwspr get-parser {language.parser} ({language.parser_licence})"
    return (
        f"There is no parser for {language.name}, so the model has `doc.cats` and no opinion "
        f"words. For those, {remedy if language.parser else 'name one with `parser=`'}."
    )


def licence_of(parser: str) -> str:
    """As its own files state it. It may have been installed a moment ago."""
    importlib.invalidate_caches()
    try:
        folder = Path(parser) if Path(parser).is_dir() else get_package_path(parser)
        return str(get_model_meta(folder).get("license") or "not stated")
    except ImportError, OSError, ValueError:
        return "not stated"
